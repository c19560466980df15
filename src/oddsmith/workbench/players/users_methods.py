"""Finding a user's subclass of `oddsmith.Learner`, and reading its settings."""

import inspect
import sys
from collections.abc import Callable, Mapping
from contextlib import redirect_stdout
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, cast

from oddsmith.core.errors import InputError, quoted
from oddsmith.core.extras import require_extra
from oddsmith.core.lazy import imported
from oddsmith.core.learner import Learner
from oddsmith.core.parsing import parse_reference
from oddsmith.core.storage.records import Json
from oddsmith.core.user_code.blame import place_of
from oddsmith.core.user_code.keywords import Keywords
from oddsmith.core.user_code.loading import load_object, note_class
from oddsmith.workbench.kit import Kit
from oddsmith.workbench.results.base import plain
from oddsmith.workbench.specs import MethodSpec

if TYPE_CHECKING:  # it brings in Pydantic
    from oddsmith.core.trainer import Trainer

MakeLearner = Callable[..., Learner]  # the class, perhaps with some of its settings filled in by `partial`
OUR_ARGUMENTS = ("env", "seed")


def users_object(text: str, given: object) -> object:
    """What a program passed, or else what `file.py:Name` stands for. None for any other text."""
    reference = parse_reference(text) if given is None else None
    if reference is None:
        return given
    with redirect_stdout(sys.stderr):
        return load_object(reference)


def class_of(found: object) -> object:
    return found.func if isinstance(found, partial) else found


def is_learner(found: object) -> bool:
    """An instance counts too, so that it can be refused as a method and not as a player."""
    cls = class_of(found)
    return issubclass(cls if isinstance(cls, type) else type(cls), Learner)


class UsersSettings:
    """A class's keyword arguments, in the shape of a built-in method's `Settings`."""

    file_settings: tuple[str, ...] = ()

    def __init__(self, found: object, name: str) -> None:
        self.cls = _checked_class(found, name)
        self.keywords = Keywords(cast(MakeLearner, found), name, ours=len(OUR_ARGUMENTS))
        self.space = tuple((key.lower(), str(values)) for key, values in self.cls.space.items())

    def names(self) -> list[str]:
        return list(self.keywords.parameters)

    def takes(self, key: str) -> bool:
        return self.keywords.takes(key)

    def parse(self, owner: str, given: Mapping[str, str]) -> dict[str, object]:
        return self.keywords.parse(given)


@dataclass(frozen=True)
class UsersMethod:
    name: str
    cls: type[Learner]
    make: MakeLearner  # from an environment and a seed
    settings: Mapping[str, object]  # with the defaults

    unit = "rounds"
    resumable = False

    def settings_record(self) -> Json:
        return {key: _recorded(value) for key, value in self.settings.items()}

    def defaults_record(self) -> Json:
        return {}

    def new_trainer(self, kit: Kit, seed: int) -> "Trainer":
        trainer: Callable[..., Trainer] = imported("oddsmith.workbench.environments.learners:UsersTrainer")
        return trainer(self, kit, seed)


def users_method(found: object, method: MethodSpec, kit: Kit) -> UsersMethod:
    require_extra(method.name, "gym", "gymnasium")
    form = UsersSettings(found, method.name)
    note_class(form.cls)
    _check_observation(form.cls, method.name, kit)
    keywords = form.parse(method.name, method.settings)
    make = partial(cast(MakeLearner, found), **keywords)
    return UsersMethod(method.name, form.cls, make, form.keywords.defaults() | keywords)


def _checked_class(found: object, name: str) -> type[Learner]:
    cls = class_of(found)
    if not is_learner(found):
        raise InputError(f"{name} is not a method. Subclass oddsmith.Learner, and write learn and act.")
    if not isinstance(cls, type):
        raise InputError(f"{name} is an instance. Give the class, which is made for each run with env and seed.")
    for method, arguments in (("learn", "rounds"), ("act", "observation, mask")):
        if getattr(cls, method) is getattr(Learner, method):
            raise InputError(f"{name} has no {method}. Write {method}(self, {arguments}).")
    try:
        inspect.signature(cls).bind_partial(*OUR_ARGUMENTS)
    except TypeError:
        where = place_of(vars(cls).get("__init__", cls))
        raise InputError(f"{where}: {name} must take an environment and a seed. Write (self, env, seed).") from None
    return cls


def _check_observation(cls: type[Learner], name: str, kit: Kit) -> None:
    if cls.observation not in ("discrete", "box"):
        raise InputError(f'{name} has observation = {quoted(cls.observation)}. Write "discrete" or "box".')
    if cls.observation == "discrete" and not kit.game.table_size:
        reason = 'its observation is "discrete", and the game has no table'
        raise InputError(f'{name} cannot learn {kit.name}: {reason}. Use a method whose observation is "box".')


def _recorded(setting: object) -> object:
    """In JSON's types. A class or a function is recorded by its name."""
    value = plain(setting) if not callable(setting) else setting
    if isinstance(value, list):
        return [_recorded(item) for item in value]
    if isinstance(value, dict):
        return {key: _recorded(item) for key, item in value.items()}
    if isinstance(value, str | int | float | None):
        return value
    return getattr(value, "__name__", repr(value))
