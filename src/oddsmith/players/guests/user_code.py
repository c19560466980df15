"""Loading users' Python files, and blaming the right line when they fail."""

import hashlib
import re
import sys
import traceback
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

from oddsmith.core.errors import InputError, quoted, unknown
from oddsmith.core.storage.files import MAX_TEXT_BYTES, read_bytes

_REFERENCE = re.compile(r"(.+\.py)(?::([^:]*))?(:.*)?", re.DOTALL)
_loaded: dict[str, str] = {}  # full paths, and how the user wrote them


class Reference(NamedTuple):
    """`file.py:name`, perhaps followed by `:key=value,…`."""

    path: str
    name: str
    settings: str


def parse_reference(text: str) -> Reference | None:
    match = _REFERENCE.fullmatch(text)
    if match and not match[2]:
        raise InputError(f"{quoted(text, 200)} names nothing in the file. Write {match[1]}:Name.")
    return Reference(match[1], match[2], match[3] or "") if match else None


def load_object(reference: Reference) -> Any:
    path = Path(reference.path)
    source = read_bytes(path, MAX_TEXT_BYTES)
    name = (
        "user_" + re.sub(r"\W", "_", path.stem) + f"_{hashlib.sha256(bytes(path.resolve()) + source).hexdigest()[:8]}"
    )
    if name not in sys.modules:
        module = sys.modules[name] = ModuleType(name)
        module.__file__ = str(path.resolve())
        _loaded[module.__file__] = reference.path
        if str(path.resolve().parent) not in sys.path:
            sys.path.append(str(path.resolve().parent))  # for its own neighbours
        try:
            exec(compile(source, module.__file__, "exec"), vars(module))
        except (Exception, SystemExit) as error:
            del sys.modules[name]
            raise blame(reference.path, error, "while it was imported") from error
    found = vars(sys.modules[name])
    if reference.name not in found:
        names = [key for key, value in found.items() if getattr(value, "__module__", name) == name and key[0] != "_"]
        raise unknown(f"name in {path},", reference.name, names)
    return found[reference.name]


def loaded_sources() -> dict[str, bytes]:
    """By module name: the files loaded so far, and the neighbours that they imported."""
    folders = {Path(path).parent for path in _loaded}
    files = {name: getattr(module, "__file__", None) for name, module in list(sys.modules.items())} if folders else {}
    ours = {name: Path(file) for name, file in files.items() if isinstance(file, str) and name.isidentifier()}
    return {
        name: path.read_bytes()
        for name, path in ours.items()
        if path.parent in folders and name[:2] != "__" and path.is_file()
    }


def blame_any(error: BaseException) -> InputError | None:
    """For an error that passed through any loaded file, such as a user's game."""
    frames = [frame.filename for frame in traceback.extract_tb(error.__traceback__) if frame.filename in _loaded]
    return blame(_loaded[frames[-1]], error, "in its code") if frames else None


def blame(path: str, error: BaseException, when: str) -> InputError:
    """One line that names the user's file, its deepest line in the traceback, and what went wrong."""
    own = str(Path(path).resolve())
    lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == own]
    if isinstance(error, SyntaxError) and error.filename == own:
        lines, text = [error.lineno], error.msg
    else:
        text = str(error)
    where = f"{path}, line {lines[-1]}" if lines else path
    return InputError(f"{where}: {type(error).__name__} {when}: {text[:200].rstrip('.')}. Fix it and run again.")
