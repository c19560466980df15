"""The command line. It only parses, calls the workbench and shows the result."""

import gc
import os
import sys


def main() -> None:
    gc.set_threshold(200_000)  # importing Numba makes many objects and no garbage
    try:
        from oddsmith.cli.commands import new_app
        from oddsmith.cli.session import run

        run(new_app(sys.argv[1:]))
    except KeyboardInterrupt:  # while the imports were loading
        os._exit(130)
