"""Mark a rebuilt notebook in an ordinary kernel, for systems that cannot confine it."""

import base64
import shutil
import tempfile
from collections.abc import Mapping
from pathlib import Path

from nbclient.exceptions import DeadKernelError
from nbformat import NotebookNode, v4
from nbgrader.preprocessors import Execute, LimitOutput

from linklab.exercises.result import METADATA_KEY, Result
from linklab.grading import code
from linklab.grading.marked import Marked, score_test
from linklab.grading.master import Master
from linklab.grading.rebuild import Rebuilt
from linklab.grading.sandbox.messages import MAX_OUTPUT_CHARACTERS, Output
from linklab.grading.settings import Linklab
from linklab.grading.submitted import Held


class KernelMarker:
    def __init__(self, settings: Linklab, master: Master) -> None:
        self._settings = settings
        self._endings = {
            cell.grade_id: code.last_expression(cell.keyed.source) for cell in master.cells
        }

    def mark(self, rebuilt: Rebuilt, files: Mapping[str, Path]) -> Marked:
        marked = Marked(rebuilt)
        executed = self._execute(rebuilt, files)
        for index, (placed, cell) in enumerate(zip(rebuilt.cells, executed.cells, strict=True)):
            outputs = [_output(output) for output in cell.outputs]
            if not (test := placed.master) or not test.is_test:
                marked.outputs[index] = outputs
                continue
            name = test.grade_id
            marked.scores[name] = score_test(outputs, test.points, self._endings[name], None)
            for output in cell.outputs:
                if test.item and (fields := output.get("metadata", {}).get(METADATA_KEY)):
                    marked.results[name] = Result.from_dict(fields)
        return marked

    def _execute(self, rebuilt: Rebuilt, files: Mapping[str, Path]) -> NotebookNode:
        sources = [
            placed.master.keyed.source if placed.master and placed.master.is_test else placed.run
            for placed in rebuilt.cells
        ]
        notebook: NotebookNode = v4.new_notebook(cells=[v4.new_code_cell(text) for text in sources])
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
            for name, source in files.items():
                Path(scratch, name).parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(source, Path(scratch, name))
            try:
                Execute(parent=self._settings).preprocess(notebook, {"metadata": {"path": scratch}})
            except DeadKernelError:
                raise Held("A cell ended or crashed the kernel.") from None
        LimitOutput(parent=self._settings).preprocess(notebook, {})
        return notebook


def _output(output: NotebookNode) -> Output:
    if output.output_type == "error":
        return Output("error", f"{output.ename}: {output.evalue}"[:MAX_OUTPUT_CHARACTERS])
    if output.output_type == "stream":
        return Output("stdout", output.text[:MAX_OUTPUT_CHARACTERS])
    if "image/png" in output.data:
        return Output("picture", png=base64.b64decode(output.data["image/png"]))
    text = output.data.get("text/plain", "")[:MAX_OUTPUT_CHARACTERS]
    return Output("value" if output.output_type == "execute_result" else "display", text)
