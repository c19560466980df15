"""The process that `elsewhere` starts. It reads a game and then orders, and writes a line when each is in the cache."""

import pickle
import sys
from contextlib import suppress

from oddsmith.core.compiling.kernels import compile_into_cache


def main() -> None:
    pickle.load(sys.stdin.buffer)
    with suppress(EOFError):
        while True:
            compile_into_cache(*pickle.load(sys.stdin.buffer))
            print(flush=True)


if __name__ == "__main__":
    main()
