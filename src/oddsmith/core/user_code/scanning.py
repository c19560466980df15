"""Finding the modules that a source file may import, without running it. Some are imported only in mid-play."""

import ast
import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import find_spec
from pathlib import Path

from oddsmith.core.user_code.libraries import is_users


def imported_files(path: Path, source: bytes, neighbours: Sequence[str]) -> Iterator[Path]:
    """The user's own, looked for first in the folders `neighbours`. For a module that is nowhere, where it would be."""
    for name, level in _imports_in(source):
        if level:
            package = path.parents[min(level, len(path.parents)) - 1]
            yield from _files_along(name.split("."), [str(package)])
        else:
            yield from files_of(name, neighbours)


def files_of(name: str, neighbours: Sequence[str]) -> Iterator[Path]:
    """The files that `import name` runs: the module's, and those of the packages around it."""
    top, *rest = name.split(".")
    if is_reserved(top):
        return
    spec = find_neighbour(top, neighbours) or find_elsewhere(top)
    if spec is None:
        yield Path(neighbours[0], f"{top}.py")
    elif all(is_users(Path(place).resolve()) for place in _places_of(spec)):
        if spec.has_location:
            yield Path(str(spec.origin)).resolve()
        yield from _files_along(rest, list(spec.submodule_search_locations or []))


def is_reserved(top: str) -> bool:
    """No neighbour stands in for these."""
    return top in sys.stdlib_module_names or top in ("oddsmith", "__main__")


def find_neighbour(top: str, neighbours: Sequence[str]) -> ModuleSpec | None:
    """As in Python itself, a bare folder gives way to a real module of its name."""
    spec = PathFinder.find_spec(top, neighbours)
    if spec is None or spec.has_location:
        return spec
    spec.submodule_search_locations = [str(Path(folder, top)) for folder in neighbours]
    other = find_elsewhere(top)
    return None if other and other.has_location else spec


def find_elsewhere(top: str) -> ModuleSpec | None:
    with suppress(ValueError, ImportError):
        return find_spec(top)
    return None


def _places_of(spec: ModuleSpec) -> list[str]:
    return [str(spec.origin)] if spec.has_location else list(spec.submodule_search_locations or [])


def _files_along(parts: Sequence[str], folders: list[str]) -> Iterator[Path]:
    for part in filter(None, parts):
        for folder in folders:
            for path in (Path(folder, part, "__init__.py"), Path(folder, f"{part}.py")):
                if path.is_file():
                    yield path.resolve()
        folders = [str(Path(folder, part)) for folder in folders]


def _imports_in(source: bytes) -> Iterator[tuple[str, int]]:
    """Each with its leading dots counted. In `from a import b`, b may be a module too."""
    try:
        tree = ast.parse(source)
    except (SyntaxError, ValueError):
        return  # running it will name the line
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from ((alias.name, 0) for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from ((f"{node.module or ''}.{alias.name}", node.level) for alias in node.names)
