"""Running one command: progress on stderr, one line for bad input, and a prompt answer to Ctrl-C."""

import gc
import os
import signal
import sys
import threading
from collections.abc import Callable
from typing import NoReturn

from oddsmith.core import progress
from oddsmith.core.console import spell_out_missing_signs
from oddsmith.core.errors import InputError, printable
from oddsmith.core.storage import files

INTERRUPTED = 130  # the status that shells give to Ctrl-C
GRACE_SECONDS = 1.0  # after Ctrl-C, for the job to save a checkpoint


def run(command: Callable[[], object], watcher: progress.Watcher) -> NoReturn:
    """The command runs in a second thread: compiled code does not answer signals, but this one can."""
    spell_out_missing_signs()
    finished = threading.Event()
    status = INTERRUPTED

    def work() -> None:
        nonlocal status
        try:
            with progress.watched_by(watcher):
                status = _call(command)
        finally:
            finished.set()

    threading.stack_size(64 << 20)  # the compiler recurses deeply
    threading.Thread(target=work, daemon=True).start()
    try:
        while not finished.wait(0.1):  # an endless wait cannot be interrupted on Windows
            pass
    except KeyboardInterrupt:
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        watcher.stop.set()
        finished.wait(GRACE_SECONDS)
        for farewell in watcher.farewells:
            farewell()
        with files.writing:
            watcher.close()
            print("Stopped.", file=sys.stderr, flush=True)
            os._exit(INTERRUPTED)
    gc.freeze()  # spares a slow last collection
    sys.exit(status)


def _call(command: Callable[[], object]) -> int:
    if sys.stdout is None:
        return _refuse("Cannot write the output: stdout is closed. Send it to a file instead.")
    try:
        status = command()
        sys.stdout.flush()
        return status if isinstance(status, int) else 0
    except InputError as error:
        return _refuse(str(error))
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:  # such as `| head`
        _drop_output()
        return 0
    except SystemExit as leaving:
        return leaving.code if isinstance(leaving.code, int) else 1
    except Exception as error:
        return _explain(error)


def _explain(error: Exception) -> int:
    import traceback  # both are slow to import

    from oddsmith.core.user_code.blame import blame, users_frames

    if hasattr(error, "format_message"):  # Typer's complaints about usage
        message = error.format_message()
        return _refuse(f"{message.rstrip('.')}. See --help.") if message else 0
    if users_frames(error):
        return _refuse(str(blame("", error, "in its code")))
    if isinstance(error, OSError):
        return _refuse_output(error)
    traceback.print_exception(error)
    return 1


def _refuse_output(error: OSError) -> int:
    """Our own files name their failures, so this is mostly stdout's."""
    _drop_output()
    return _refuse(
        f"Cannot write {error.filename or 'the output'}: {files.reason_of(error)}. Free space, or send it elsewhere."
    )


def _drop_output() -> None:
    """Or Python would try again as it ends, and complain."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _refuse(message: str) -> int:
    print(f"oddsmith: {printable(message, ' ')}", file=sys.stderr)
    return 2
