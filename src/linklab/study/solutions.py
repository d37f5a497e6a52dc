"""Show a lab item's solution, where the course's `source/` is there to be read."""

import json
import re
from pathlib import Path

from IPython.display import publish_display_data

from linklab.data.location import COURSE_ROOT

_MARKER = re.compile(r"^[ \t]*#+ (BEGIN|END) SOLUTION.*\n?", re.MULTILINE)
_NO_SOLUTIONS = (
    "This copy of the course comes without solutions. The last hint gives the shape of the code, "
    "and the check names the usual mistakes, so try something and run it: a wrong try costs "
    "nothing. The drills show each computation worked by hand."
)


def solution(item: str) -> None:
    """Show one way to answer an item, such as `solution("probability")`."""
    answers = _answers(COURSE_ROOT / "source")
    if not answers:
        text = markdown = _NO_SOLUTIONS
    elif item in answers:
        text = answers[item]
        markdown = f"One way to write it:\n\n```python\n{text}\n```"
    else:
        raise ValueError(f"No item is called {item!r}. There are: {', '.join(answers)}.")
    publish_display_data({"text/plain": text, "text/markdown": markdown})


def _answers(source: Path) -> dict[str, str]:
    try:
        labs = [json.loads(path.read_bytes()) for path in sorted(source.glob("*/lab.ipynb"))]
    except OSError:
        return {}
    answers = {}
    for cell in (cell for lab in labs for cell in lab["cells"]):
        name = cell["metadata"].get("nbgrader", {}).get("grade_id", "")
        if name.endswith("_answer"):
            answers[name.removesuffix("_answer")] = _MARKER.sub("", "".join(cell["source"])).strip()
    return answers
