"""The notebook that goes in `autograded/`: safe to open, and free of hidden tests."""

import base64
import json
from typing import Any

from linklab.grading.marked import Marked
from linklab.grading.markup import as_inert_markdown
from linklab.grading.rebuild import Placed
from linklab.grading.sandbox.messages import Output


def autograded_notebook(marked: Marked) -> bytes:
    cells = [_cell(placed, index, marked) for index, placed in enumerate(marked.rebuilt.cells)]
    notebook = {
        "cells": cells,
        "metadata": marked.rebuilt.master.keyed.metadata,
        "nbformat": 4,
        "nbformat_minor": 5,
    }
    return json.dumps(notebook).encode()


def _cell(placed: Placed, index: int, marked: Marked) -> dict[str, Any]:
    known = placed.master.released if placed.master else {}
    cell: dict[str, Any] = {"id": f"cell-{index}", "metadata": {}, **known, "source": placed.source}
    if placed.kind != "code":
        if placed.student and placed.changed:
            raw = placed.kind == "raw"
            cell["source"] = as_inert_markdown(placed.source, placed.student.attachments, raw=raw)
            cell["cell_type"] = "markdown"
        return cell
    outputs = [_output(output) for output in marked.outputs.get(index, [])]
    if placed.master and (result := marked.results.get(placed.master.grade_id)):
        points = _output(Output("value", repr(result.earned)))
        outputs = [{"output_type": "display_data", **result.output()}, points]
    return cell | {"cell_type": "code", "execution_count": None, "outputs": outputs}


def _output(output: Output) -> dict[str, Any]:
    # Without the escape character, no terminal code can turn into markup.
    text = output.text.replace("\x1b", "")
    match output.kind:
        case "stdout" | "stderr":
            return {"output_type": "stream", "name": output.kind, "text": text}
        case "error":
            name, _, value = text.rpartition("\n")[2].partition(": ")
            return {"output_type": "error", "ename": name, "evalue": value, "traceback": [text]}
        case "picture":
            data = {"image/png": base64.b64encode(output.png).decode()}
        case _:
            data = {"text/plain": text}
    if output.kind == "value":
        return {
            "output_type": "execute_result",
            "execution_count": None,
            "data": data,
            "metadata": {},
        }
    return {"output_type": "display_data", "data": data, "metadata": {}}
