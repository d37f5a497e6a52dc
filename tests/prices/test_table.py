import pytest

from linklab.data.table import MAX_BYTES, MAX_LINE_LENGTH, MAX_LINES, read_table

CLEAN = "id,name\ns1,Zoë\ns2,Renée\n"


@pytest.fixture
def read(tmp_path):
    def read(content, **options):
        path = tmp_path / "list.csv"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_table(path, is_header=lambda cells: "id" in cells, wanted="an id", **options)

    return read


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.replace(",", ";"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", " , "),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r").rstrip(),
        CLEAN.replace("\n", ",,\n,,,\n\n"),
        "sep=|\n" + CLEAN.replace(",", "|"),
        'Class list, "autumn"\n\n' + CLEAN.replace(",", ";"),
        ',id,,name\n,"s1" ,, "Zoë"\n,s2,,Renée',
        *(CLEAN.encode(encoding) for encoding in ("utf-8-sig", "utf-16", "cp1252")),
    ],
)
def test_a_saved_copy_gives_the_same_cells(read, content):
    table = read(content)
    assert table.header.cells == ["id", "name"]
    assert [row.cells for row in table.rows] == [["s1", "Zoë"], ["s2", "Renée"]]


def test_rows_keep_their_lines_and_nothing_is_lost(read):
    table = read(
        'sep=;\nTitle\n\nid;name\ns1;"two\nlines"\n\ns2\nTotal;2;students\n',
        is_footer=lambda cells: cells[0] == "Total",
    )
    assert table.title == [(2, ["Title"])]
    assert table.header.line == 4
    assert table.rows == [(5, ["s1", "two\nlines"]), (8, ["s2", ""])]
    assert table.footer == [(9, ["Total", "2", "students"])]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "list.csv is empty"),
        (b"\xef\xbb\xbf,,\r\n", "is empty"),
        (b"PK\x03\x04\x14\x00", "Excel workbook"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1", "Excel workbook"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "cannot be read as text"),
        ("a,b\n1,2", "needs a header row with an id. It begins 'a,b'"),
        ('id,name\ns1,"Zoë\ns2,Renée', "line 2: a quotation mark is never closed"),
        ("id,name\ns1,Zoë\ns2,Roy, Renée", "line 3: there are more cells"),
    ],
)
def test_refusals_name_the_cause(read, content, message):
    with pytest.raises(ValueError, match=message):
        read(content)


def test_the_limits_are_exact(read):
    longest = "id\n" + "s\n" * (MAX_LINES - 1)
    assert len(read(longest).rows) == MAX_LINES - 1
    with pytest.raises(ValueError, match="limit of 100,000 lines"):
        read(longest + "s\n")
    widest = "id\n" + "s" * MAX_LINE_LENGTH
    assert len(read(widest).rows) == 1
    with pytest.raises(ValueError, match=r"line 2: .* limit of 100,000 characters"):
        read(widest + "s")
    with pytest.raises(ValueError, match="limit of 20 MB"):
        read(b"s" * (MAX_BYTES + 1))
