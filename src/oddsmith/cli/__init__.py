"""The command line. It only parses, calls the workbench and shows the result."""

import gc
import os
import sys


def main() -> None:
    gc.set_threshold(200_000)  # importing Numba makes many objects and no garbage
    try:
        from oddsmith.cli.quick import PlainNotes, quick_call
        from oddsmith.cli.session import run

        typed = sys.argv[1:]
        if command := quick_call(typed):
            run(command, PlainNotes())

        from oddsmith.cli.commands import call_app
        from oddsmith.core.bars import Bars

        run(lambda: call_app(typed), Bars())
    except KeyboardInterrupt:  # while the imports were loading
        os._exit(130)
