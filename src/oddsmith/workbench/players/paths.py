"""The files that a typed game, deck or player names. A colon may be a Windows drive's, so none is split at blindly."""

import re
from pathlib import Path

from oddsmith.core.parsing import parse_spec
from oddsmith.core.storage import fingerprint
from oddsmith.core.storage.files import is_file, is_folder
from oddsmith.core.user_code.loading import parse_reference

# Of the built-in players and methods, the settings that may name files.
_FILE_SETTINGS = ("system", "tags", "indices", "ramp", "rollout", "opponents", "network")


def split_path(text: str) -> tuple[str, str]:
    """What may be a path, and the `:Class` or `:key=value` after it."""
    if is_file(text):
        return text, ""
    if reference := parse_reference(text):
        return reference.path, text[len(reference.path) :]
    options = re.search(r":(?=\s*[\w-]+\s*=|$)", text)
    return (text[: options.start()], text[options.start() :]) if options else (text, "")


def paths_in(names: str, folder: Path) -> list[Path]:
    """Those of `FILE`, `A+B+C` or a folder of charts, if all are there."""
    for parts in ([names], names.split("+")):
        paths = [folder / part for part in parts]
        if all(is_file(path) for path in paths):
            return paths
    return [folder / names] if re.search(r"[/\\]", names) and is_folder(folder / names) else []


def located(text: str, folder: Path) -> str:
    """With each file that it names, in its settings too, looked for first in `folder`."""
    names, rest = split_path(text)
    if paths := paths_in(names, folder):
        return "+".join(map(str, paths)) + rest
    if not rest or names.endswith(".py"):
        return text
    settings = parse_spec(text).settings
    for key in settings.keys() & _FILE_SETTINGS:
        settings[key] = "+".join(_found(name, folder) for name in _names(settings[key]))
    return f"{names}:" + ",".join(f"{key}={value}" for key, value in settings.items())


def note_settings(text: str) -> None:
    """Fingerprint the files among a built-in player's settings, without the cost of making the player."""
    settings = parse_spec(text).settings
    for key in settings.keys() & _FILE_SETTINGS:
        for choice in settings[key].split("|"):
            for name in _names(choice):
                for path in filter(is_file, paths_in(split_path(name)[0], Path())):
                    fingerprint.note_file(path)


def _found(name: str, folder: Path) -> str:
    return str(folder / name) if paths_in(split_path(name)[0], folder) else name


def _names(value: str) -> list[str]:
    return [value] if is_file(value) else value.split("+")
