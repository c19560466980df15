"""The files that a typed game, deck or player names. A colon may be a Windows drive's, so none is split at blindly."""

import re
from collections.abc import Collection, Mapping
from pathlib import Path

from oddsmith.core.parsing import parse_reference, parse_spec
from oddsmith.core.storage import fingerprint
from oddsmith.core.storage.files import is_file, is_folder


def split_path(text: str) -> tuple[str, str]:
    """What may be a path, and the `:Class` or `:key=value` after it."""
    if is_file(text):
        return text, ""
    if reference := parse_reference(text):
        return reference.path, text[len(reference.path) :]
    if options := re.search(r":(?=\s*[\w-]+\s*=|$)", text):
        return text[: options.start()], text[options.start() :]
    return text, ""


def paths_in(names: str, folder: Path) -> list[Path]:
    """Those of `FILE`, `A+B+C` or a folder of charts, if all are there."""
    for parts in ([names], names.split("+")):
        paths = [folder / part for part in parts]
        if all(is_file(path) for path in paths):
            return paths
    if re.search(r"[/\\]", names) and is_folder(folder / names):
        return [folder / names]
    return []


def located(text: str, folder: Path, file_settings: Collection[str] = ()) -> str:
    """With each file that it names, itself or in those settings, looked for first in `folder`."""
    names, rest = split_path(text)
    if paths := paths_in(names, folder):
        return "+".join(map(str, paths)) + rest
    if not rest or not file_settings:
        return text
    settings = parse_spec(text).settings
    for key in settings.keys() & file_settings:
        settings[key] = "+".join(_found(name, folder) for name in _names(settings[key]))
    return f"{names}:" + ",".join(f"{key}={value}" for key, value in settings.items())


def note_files(settings: Mapping[str, str], file_settings: Collection[str]) -> None:
    """Fingerprint the files among a player's settings, without the cost of making it. A value may be choices, a|b."""
    for key in settings.keys() & file_settings:
        for choice in str(settings[key]).split("|"):
            for name in _names(choice):
                _note_files_named(name)


def _note_files_named(name: str) -> None:
    path, _ = split_path(name)
    for file in filter(is_file, paths_in(path, Path())):
        fingerprint.note_file(file)


def _found(name: str, folder: Path) -> str:
    path, _ = split_path(name)
    return str(folder / name) if paths_in(path, folder) else name


def _names(value: str) -> list[str]:
    return [value] if is_file(value) else value.split("+")
