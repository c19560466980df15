"""The command line. It only parses, calls the workbench and shows the result."""

import gc
import os


def main() -> None:
    gc.set_threshold(200_000)  # importing Numba makes many objects and no garbage
    try:
        from oddsmith.cli.app import app
        from oddsmith.cli.session import run

        run(app)
    except KeyboardInterrupt:  # while the imports were loading
        os._exit(130)
