"""Everything that programs may be written against, a line each. `python -m tests.surface` prints it."""

import dataclasses
import inspect
from enum import EnumType
from importlib import import_module
from typing import get_args, get_type_hints

import typer.main

from oddsmith import Game
from oddsmith.cli.app import app
from tests import openapi

MODULES = ("oddsmith", "oddsmith.genetic", "oddsmith.gym", "oddsmith.classroom")


def _parameters(thing):
    signature = inspect.signature(thing)
    bare = [one.replace(annotation=one.empty) for one in signature.parameters.values()]
    shown = [
        one.replace(default=...) if callable(one.default) and one.default is not one.empty else one for one in bare
    ]
    return str(inspect.Signature(shown)).replace("=Ellipsis", "=…")


def _fields(kind):
    """Those of a result, and in brackets those of the results inside it."""
    if not dataclasses.is_dataclass(kind):
        return " ".join(filter(None, map(_fields, get_args(kind))))
    hints = get_type_hints(kind)
    names = [field.name for field in dataclasses.fields(kind) if field.name[0] != "_"]
    inner = {name: "" if hints[name] is Game else _fields(hints[name]) for name in names}
    return " ".join(
        [*(f"{name}[{more}]" if more else name for name, more in inner.items()), *getattr(kind, "computed", ())]
    )


def python_names():
    for module in map(import_module, MODULES):
        for name in sorted(module.__all__):
            thing = getattr(module, name)
            takes = inspect.isfunction(thing) or inspect.isfunction(getattr(thing, "__init__", None))
            takes &= not isinstance(thing, EnumType)
            fields = _fields(get_type_hints(thing).get("return")) if inspect.isfunction(thing) else ""
            yield f"{module.__name__}.{name}{_parameters(thing) if takes else ''}{' -> ' * bool(fields)}{fields}"


def commands():
    for name, command in sorted(typer.main.get_command(app).commands.items()):
        flags = sorted(flag for one in command.params for flag in (*one.opts, *one.secondary_opts) if flag[0] == "-")
        yield " ".join(["oddsmith", name, *flags])


def routes():
    spec = openapi.description()
    for path, methods in spec["paths"].items():
        for method, route in methods.items():
            yield " ".join(
                [method.upper(), path, *(one["name"] for one in route.get("parameters", ()) if one["in"] != "path")]
            )
    for name, schema in spec["components"]["schemas"].items():
        yield f"{name}: {' '.join(schema.get('properties', ()))}"


if __name__ == "__main__":
    print(*python_names(), *commands(), *routes(), sep="\n")
