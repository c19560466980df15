"""Saved files that people may want to read: JSON with a format version and a kind."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from oddsmith.core.errors import InputError, quoted
from oddsmith.core.storage.files import PathLike, read_text, write_atomically

Json = dict[str, Any]  # a JSON object, whose values no type checker can know

FORMAT_VERSION = 1
MAX_BYTES = 50_000_000


def stamped(kind: str, content: Json) -> Json:
    return {"format": FORMAT_VERSION, "kind": kind, **content}


def save(path: PathLike, kind: str, content: Json) -> None:
    write_atomically(path, text_of(kind, content))


def text_of(kind: str, content: Json) -> str:
    return json.dumps(stamped(kind, content), indent=1) + "\n"


def load(path: PathLike, kind: str) -> Json:
    return parse(read_text(path, MAX_BYTES), kind, path)


def parse(text: str | bytes, kind: str, name: object) -> Json:
    with reading(name):
        record = dict(json.loads(text))
        check_version(name, record["format"], FORMAT_VERSION)
        if record["kind"] != kind:
            raise InputError(f"{name} holds a {quoted(record['kind'])}, not a {kind}. Give another file.")
    return record


def check_version(name: object, found: int, newest: int) -> None:
    if found > newest:
        raise InputError(
            f"{name} has format version {found}, and this Oddsmith reads up to {newest}. Upgrade Oddsmith."
        )


@contextmanager
def reading(name: object) -> Iterator[None]:
    """Whatever goes wrong while a saved file is taken apart means that it is damaged."""
    try:
        yield
    except InputError:
        raise
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError, OverflowError):
        raise InputError(
            f"{name} is cut short, damaged or not saved by Oddsmith. Restore it or make it again."
        ) from None
