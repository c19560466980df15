"""Python's hooks into importing and opening, installed when the first user's file is loaded."""

import os
import sys
from collections.abc import Sequence
from functools import cache
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pathlib import Path
from types import FrameType, ModuleType
from typing import Any

from oddsmith.core.user_code.folders import MARK, PREFIX, Loader, UserCode, folders
from oddsmith.core.user_code.libraries import is_users

# What these read is Oddsmith's own affair, even when a user's code set them going.
_HOUSEKEEPING = ("oddsmith.core.compiling.", "oddsmith.core.user_code.", "oddsmith.core.storage.fingerprint")


@cache
def install() -> None:
    sys.meta_path.insert(0, _Finder())
    sys.addaudithook(_note_opening)


class _Finder:
    def find_spec(self, name: str, path: Sequence[str] | None, target: object = None) -> ModuleSpec | None:
        top, asker = name.partition(".")[0], _user_calling()
        if top.startswith(PREFIX):
            return self._within_folder(name, path, asker) if top in folders else None
        # `import_module` goes round a module's own `__import__`, and asks for the plain name.
        if asker and asker.folder.has_neighbour(top):
            return ModuleSpec(name, _Lender(asker))  # type: ignore[arg-type]
        return None

    def _within_folder(self, name: str, path: Sequence[str] | None, asker: UserCode | None) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path)
        if spec and isinstance(spec.loader, SourceFileLoader):
            spec.loader = Loader(folders[name.partition(".")[0]], name, Path(spec.loader.path).resolve())
            if asker:
                asker.note_module(spec.loader.code.path)
        return spec


class _Lender:
    """Loads a plain name by lending it the folder's module."""

    def __init__(self, asker: UserCode) -> None:
        self.asker = asker

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, stand_in: ModuleType) -> None:
        del sys.modules[stand_in.__name__]
        self.asker.folder.lend(stand_in.__name__)
        self.asker.note_import(stand_in.__name__)


def _note_opening(event: str, args: tuple[Any, ...]) -> None:
    if event != "open" and event != "sqlite3.connect":
        return
    only_writes = event == "open" and args[2] & (os.O_WRONLY | os.O_TRUNC | os.O_EXCL)
    if not only_writes and isinstance(args[0], str | bytes | os.PathLike) and (opener := _user_calling()):
        path = Path(os.fsdecode(args[0])).resolve()
        if is_users(path):
            opener.note_data(path)


def _user_calling() -> UserCode | None:
    """The user's module that the running code works for. A library that is being imported works for nobody."""
    frame: FrameType | None = sys._getframe(2)  # past this function and its hook
    while frame is not None:
        if MARK in frame.f_globals:
            return frame.f_globals[MARK]
        is_housekeeping = str(frame.f_globals.get("__name__")).startswith(_HOUSEKEEPING)
        if is_housekeeping or frame.f_code.co_name == "<module>":
            return None
        frame = frame.f_back
    return None
