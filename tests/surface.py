"""Everything that programs may be written against, a line each. `python -m tests.surface` prints it."""

import dataclasses
import inspect
from enum import EnumType
from importlib import import_module
from typing import get_args, get_type_hints, is_typeddict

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


def public_things():
    """By their full names."""
    modules = map(import_module, MODULES)
    return {f"{module.__name__}.{name}": getattr(module, name) for module in modules for name in sorted(module.__all__)}


def command_line():
    """Its commands, by name."""
    return dict(sorted(typer.main.get_command(app).commands.items()))


def _takes_arguments(thing):
    if isinstance(thing, EnumType):
        return False
    return inspect.isfunction(thing) or inspect.isfunction(getattr(thing, "__init__", None))


def arguments_of(thing):
    """Their defaults, by name."""
    if not _takes_arguments(thing):
        return {}
    return {name: parameter.default for name, parameter in inspect.signature(thing).parameters.items()}


def records_in(hint):
    """The types with named fields that a type is or holds, as `list[Mark] | None` holds `Mark`."""
    if hint is Game:  # it is a public name of its own
        return []
    is_named_tuple = hasattr(hint, "_fields")
    if dataclasses.is_dataclass(hint) or is_typeddict(hint) or is_named_tuple:
        return [hint]
    return [record for inner in get_args(hint) for record in records_in(inner)]


def fields_of(record):
    """Their types, by name. One that is computed when it is first read has None."""
    hints = get_type_hints(record)
    if not dataclasses.is_dataclass(record):
        return hints
    stored = {field.name: hints[field.name] for field in dataclasses.fields(record) if field.name[0] != "_"}
    return stored | dict.fromkeys(getattr(record, "computed", ()))


def _fields(hint):
    """Those of a result, and in brackets those of the results inside it."""
    words = []
    for record in filter(dataclasses.is_dataclass, records_in(hint)):
        for name, inner_hint in fields_of(record).items():
            inner = _fields(inner_hint)
            words.append(f"{name}[{inner}]" if inner else name)
    return " ".join(words)


def python_names():
    for name, thing in public_things().items():
        parameters = _parameters(thing) if _takes_arguments(thing) else ""
        fields = _fields(get_type_hints(thing).get("return")) if inspect.isfunction(thing) else ""
        yield f"{name}{parameters} -> {fields}" if fields else f"{name}{parameters}"


def commands():
    for name, command in command_line().items():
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
