import contextlib
import csv
import io
import os
import sys
from unittest import mock

import pytest
from support.course import Course

from linklab.cli import main


class Taught(Course):
    def linklab(self, *words):
        """The real command in this process, which saves importing nbgrader. Returns its output."""
        with (
            contextlib.chdir(self.root),
            mock.patch.dict(os.environ, self.env),
            mock.patch.object(sys, "path", list(sys.path)),
            contextlib.redirect_stdout(io.StringIO()) as output,
        ):
            main([str(word) for word in words])
        return output.getvalue()

    def roster(self, text):
        (self.root / "roster.csv").write_text(text, encoding="utf-8")
        return self.linklab("roster", "roster.csv")

    def table(self, module, name):
        with (self.root / "reports" / module / name).open(encoding="utf-8-sig", newline="") as file:
            return list(csv.reader(file))

    def sheet(self, module):
        header, *rows = self.table(module, "marks.csv")
        named = [dict(zip(header, row, strict=True)) for row in rows]
        return {row["student_id"]: row for row in named}


@pytest.fixture(scope="session")
def new_course(tmp_path_factory):
    return lambda **options: Taught(tmp_path_factory.mktemp("course"), **options)


@pytest.fixture
def course(new_course):
    return new_course()
