"""An IPython shell that runs cells as a kernel would, and keeps a bounded transcript."""

import base64
import io
import sys
import traceback
from typing import Any, Literal

from IPython.core.displayhook import DisplayHook
from IPython.core.displaypub import DisplayPublisher
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from linklab.grading.sandbox.messages import (
    MAX_OUTPUT_CHARACTERS,
    MAX_OUTPUTS,
    MAX_PICTURE_BYTES,
    Output,
)

_CUT = "\n[The rest of this cell's output was cut: it is too long.]\n"
_MAX_ERROR_CHARACTERS = 2000


class Transcript:
    """One cell's outputs."""

    def __init__(self) -> None:
        self.outputs: list[Output] = []
        self._characters = MAX_OUTPUT_CHARACTERS
        self._picture_bytes = MAX_PICTURE_BYTES
        self._cut = False

    def add_text(self, kind: Literal["stdout", "stderr", "display"], text: str) -> None:
        if self._cut or not text:
            return
        kept = printable(text[: self._characters])
        self._characters -= len(kept)
        if self.outputs and self.outputs[-1].kind == kind != "display":
            self.outputs[-1].text += kept
        else:
            self.outputs.append(Output(kind, kept))
        if len(kept) < len(text) or len(self.outputs) >= MAX_OUTPUTS:
            self._stop()

    def add_picture(self, png: bytes) -> None:
        self._picture_bytes -= len(png)
        if self._picture_bytes < 0 or len(self.outputs) >= MAX_OUTPUTS:
            self._stop()
        else:
            self.outputs.append(Output("picture", png=png))

    def add_ending(self, kind: Literal["value", "error"], text: str) -> None:
        """How the cell ended decides a test's mark, so it is kept even after a cut."""
        self.outputs.append(Output(kind, printable(text[:_MAX_ERROR_CHARACTERS])))

    def _stop(self) -> None:
        if not self._cut:
            self._cut = True
            self.outputs.append(Output("stdout", _CUT))


def printable(text: str) -> str:
    """Without lone surrogates, which no file can hold."""
    return text.encode(errors="replace").decode()


class _Stream(io.TextIOBase):
    encoding = "utf-8"

    def __init__(self, shell: "GradingShell", kind: Literal["stdout", "stderr"]) -> None:
        self._shell = shell
        self._kind = kind

    def write(self, text: str) -> int:
        self._shell.transcript.add_text(self._kind, text)
        return len(text)

    def close(self) -> None:
        """Stay open for the cells that follow."""


class _Publisher(DisplayPublisher):
    def publish(self, data: Any, *_more: Any, **_options: Any) -> None:
        assert isinstance(self.shell, GradingShell)
        if png := data.get("image/png"):
            self.shell.transcript.add_picture(
                base64.b64decode(png) if isinstance(png, str) else png
            )
        else:
            self.shell.transcript.add_text("display", data.get("text/plain", ""))

    def clear_output(self, wait: bool = False) -> None:
        pass


class _LastValue(DisplayHook):
    def write_output_prompt(self) -> None:
        pass

    def write_format_data(self, format_dict: Any, md_dict: Any = None) -> None:
        assert isinstance(self.shell, GradingShell)
        self.shell.transcript.add_ending("value", format_dict.get("text/plain", ""))


class GradingShell(InteractiveShell):
    transcript = Transcript()

    @classmethod
    def start(cls) -> "GradingShell":
        config = Config()
        config.HistoryManager.enabled = False
        config.DisplayFormatter.active_types = ["text/plain", "image/png"]
        return cls.instance(
            config=config, display_pub_class=_Publisher, displayhook_class=_LastValue
        )

    def run(self, source: str) -> list[Output]:
        """Run a cell. Running out of memory is raised, since the process is then of no use."""
        self.transcript = Transcript()
        sys.stdout, sys.stderr = _Stream(self, "stdout"), _Stream(self, "stderr")
        result = self.run_cell(source)
        error = result.error_before_exec or result.error_in_exec
        if isinstance(error, MemoryError):
            raise error
        if error is not None:
            self.transcript.add_ending("error", _describe(error))
        return self.transcript.outputs

    def showtraceback(self, *_arguments: Any, **_options: Any) -> None:
        """`run` reports errors, far faster than IPython can colour them."""

    showsyntaxerror = showindentationerror = showtraceback

    def system(self, command: str) -> None:
        print("Shell commands, such as pip, are skipped during grading.")

    def ask_exit(self) -> None:
        raise RuntimeError("exit() ends this cell here. Remove it.")

    def enable_gui(self, gui: Any = None) -> None:
        """Lets `%matplotlib inline` pass."""


def _describe(error: BaseException) -> str:
    if isinstance(error, EOFError):
        return "EOFError: nobody is there to answer input() during grading."
    frames = traceback.extract_tb(error.__traceback__)
    own = [frame for frame in frames if frame.filename.startswith("<ipython-input")][-3:]
    places = "".join(f"line {frame.lineno}: {frame.line}\n" for frame in own)
    return places + "".join(traceback.format_exception_only(error)).rstrip()
