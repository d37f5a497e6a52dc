"""The learner's commands."""

from __future__ import annotations

import argparse
import functools
import os
import sys
from pathlib import Path

_DEFAULT_FOLDER = "the copy that you are in; else work/ in a clone; else ./linklab-course"


def add_commands(commands: argparse._SubParsersAction[argparse.ArgumentParser]) -> None:
    # With another prefix, argparse hands over JupyterLab's options untouched and in order.
    start = commands.add_parser(
        "start",
        help="lay out your copy of the course and open it",
        usage="%(prog)s [DIR] [JupyterLab's options]",
        description="Copy the course to DIR, never overwriting your work, and open JupyterLab. "
        f"DIR is by default {_DEFAULT_FOLDER}. Options such as --no-browser and --port 8890 "
        "go to JupyterLab.",
        prefix_chars="\0",
        add_help=False,
    )
    start.add_argument("words", nargs="*", help=argparse.SUPPRESS)
    start.set_defaults(run=functools.partial(_start, start))

    reset = commands.add_parser("reset", help="begin a notebook again, keeping the old one")
    reset.add_argument("notebook", metavar="NOTEBOOK", help="such as 01_logit_probit/lab.ipynb")
    reset.set_defaults(run=_reset)

    progress = commands.add_parser("progress", help="show your points and what to reread")
    progress.add_argument(
        "folder", metavar="DIR", nargs="?", type=Path, help=f"by default {_DEFAULT_FOLDER}"
    )
    progress.add_argument(
        "--timeout", metavar="SECONDS", type=int, default=30, help="for each cell (default: 30)"
    )
    progress.set_defaults(run=_progress)


def _start(parser: argparse.ArgumentParser, arguments: argparse.Namespace) -> None:
    if {"-h", "--help"} & set(arguments.words):
        parser.print_help()
        return
    from linklab.study import launch, workspace

    named, options = launch.split_arguments(arguments.words)
    folder = (named or workspace.default_folder()).expanduser().resolve()
    update = workspace.lay_out(folder)
    print(f"Your copy of the course is in {folder}")
    for heading, names in (
        ("Added", update.added),
        ("Brought up to date, since you had not changed them", update.refreshed),
        (
            "You have changed these, so they stay as they are, though there is a newer edition.\n"
            "`linklab reset NOTEBOOK` gives you that, and keeps a copy of yours",
            update.kept,
        ),
    ):
        if names:
            print(f"{heading}:", *names, sep="\n  ")
    print("Opening JupyterLab. To stop it, press Ctrl+C here twice.", flush=True)
    launch.open_jupyterlab(folder, options)


def _reset(arguments: argparse.Namespace) -> None:
    from linklab.study import workspace

    _refuse_unattended()
    notebook = workspace.find_notebook(arguments.notebook)
    if kept := workspace.reset(notebook):
        print(f"Your version is kept as {kept}")
    print(f"{notebook} is as new. If it is open, choose File > Reload Notebook from Disk.")


def _progress(arguments: argparse.Namespace) -> None:
    from linklab.study import progress, scores, workspace

    _refuse_unattended()
    if arguments.timeout < 1:
        raise ValueError("--timeout must be at least 1 second.")
    unread = []
    for lab in progress.find_labs(arguments.folder or workspace.folder_in_use()):
        print(lab, flush=True)
        try:
            found = progress.run_lab(lab, arguments.timeout)
        except ValueError as error:
            unread.append(f"linklab: {error}")
            continue
        print(scores.text_table(found.results), *found.troubles, sep="\n", end="\n\n")
    print("These are the visible checks, run on each lab as you last saved it.")
    if unread:
        sys.exit("\n".join(unread))


def _refuse_unattended() -> None:
    """Left in a lab's cell, `progress` would start itself for ever, and `reset` swap the lab."""
    if "NBGRADER_EXECUTION" in os.environ:
        raise ValueError("This command does nothing while a lab is being checked.")
