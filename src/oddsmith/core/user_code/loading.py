"""`file.py:name`: finding an object in a user's file."""

import inspect
from contextlib import suppress
from pathlib import Path
from types import ModuleType

from oddsmith.core.errors import unknown
from oddsmith.core.parsing import Reference
from oddsmith.core.storage import fingerprint
from oddsmith.core.storage.files import MAX_TEXT_BYTES, read_bytes
from oddsmith.core.user_code import hooks
from oddsmith.core.user_code.blame import blame
from oddsmith.core.user_code.folders import MARK, UserCode, code_at, lock, take_back_names
from oddsmith.core.user_code.libraries import is_users_source


def load_object(reference: Reference) -> object:
    read_bytes(reference.path, MAX_TEXT_BYTES)  # for its refusals
    code = code_at(Path(reference.path))
    fingerprint.current().code.add(code)
    module = run_file(code)
    if reference.name not in vars(module):
        own = [key for key, value in vars(module).items() if _is_defined_in(value, module) and key[0] != "_"]
        raise unknown(f"name in {reference.path},", reference.name, own)
    return vars(module)[reference.name]


def run_file(code: UserCode) -> ModuleType:
    hooks.install()
    with lock:
        take_back_names()
        try:
            return code.folder.run(code.path)
        except (Exception, SystemExit) as error:
            raise blame(code.path.name, error, "while it was imported") from error
        finally:
            take_back_names()


def note_class(cls: type) -> None:
    """Fingerprint a class that a program passed in. A script is no part of it: its user edits that to resume."""
    module = inspect.getmodule(cls)
    if code := getattr(module, MARK, None):
        fingerprint.current().code.add(code)
    elif module and is_users_source(file := getattr(module, "__file__", None) or ""):
        code = code_at(Path(file))
        if module.__name__ != "__main__":
            fingerprint.current().code.add(code)
            return
        fingerprint.current().code.update(UserCode(code.folder, path) for path in code.folder.uses[code.path])
        with suppress(OSError, TypeError):
            fingerprint.note(f"class {cls.__name__}", inspect.getsource(cls).encode())


def _is_defined_in(value: object, module: ModuleType) -> bool:
    if inspect.ismodule(value):
        return False
    return getattr(value, "__module__", module.__name__) == module.__name__
