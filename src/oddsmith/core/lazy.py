"""Importing things only when they are used. Numba, Pydantic and the plots each take a good part of a second."""

from collections.abc import Callable
from importlib import import_module
from importlib.util import find_spec
from types import ModuleType
from typing import TypeVar, cast

Thing = TypeVar("Thing")


def imported(thing: Thing | str) -> Thing:
    """The thing itself, or what the text `package.module:name` stands for."""
    if not isinstance(thing, str):
        return thing
    module, _, name = thing.partition(":")
    return cast(Thing, getattr(import_module(module), name))


def modules_on_demand(package: str) -> Callable[[str], ModuleType]:
    """A package's `__getattr__`, so that `package.module` imports the module."""

    def module_named(name: str) -> ModuleType:
        if find_spec(f"{package}.{name}") is None:
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        return import_module(f"{package}.{name}")

    return module_named
