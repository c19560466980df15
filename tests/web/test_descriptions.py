"""/openapi.json is the API's reference, so every name in it must come with words that explain it."""

import re

import pytest

from tests import openapi

LEAST_WORDS = 4
FILLER = {"a", "an", "the", "of", "its", "this", "is", "s"}


def words_in(text):
    """Those of `max_bytes` and `TableOut` too."""
    return [word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+|\d+", text)]


def explains(description, name):
    words = words_in(description)
    return len(words) >= LEAST_WORDS and bool(set(words) - set(words_in(name)) - FILLER)


def public_names(spec):
    """Each route, parameter, schema and field, with its entry in the description of the API."""
    for path, methods in spec["paths"].items():
        for method, route in methods.items():
            yield f"{method} {path}", route
            for parameter in route.get("parameters", ()):
                yield f"{method} {path} {parameter['name']}", parameter
    for name, schema in spec["components"]["schemas"].items():
        yield name, schema
        for field, entry in schema.get("properties", {}).items():
            yield f"{name}.{field}", entry


@pytest.mark.parametrize("description", ["", "Bytes.", "Max bytes", "The max bytes of the library."])
def test_a_name_said_again_explains_nothing(description):
    assert not explains(description, "Library.max_bytes")


def test_every_public_name_is_described():
    entries = dict(public_names(openapi.description()))
    assert {"get /api/library", "post /api/jobs/train reuse", "Library", "Library.max_bytes"} <= entries.keys()
    assert [name for name, entry in entries.items() if not explains(entry.get("description", ""), name)] == []
