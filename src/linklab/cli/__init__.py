"""The `linklab` command. Each subcommand imports what it needs when it runs."""

import argparse
import sys
from collections.abc import Sequence

from linklab.cli import instructor, learner


def main(argv: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="linklab", description="Study or teach linklab.")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    learner.add_commands(commands)
    instructor.add_commands(commands)
    arguments = parser.parse_args(argv)
    try:
        arguments.run(arguments)
    except (ValueError, OSError) as error:
        sys.exit(f"linklab: {error}")
    except KeyboardInterrupt:
        sys.exit(130)
