"""Settings typed as `key=value`, on their way to the keyword arguments of a user's function or class."""

import ast
import inspect
from collections.abc import Callable, Mapping

from oddsmith.core.errors import InputError, quoted, unknown


class Keywords:
    def __init__(self, function: Callable[..., object], owner: str, ours: int = 0) -> None:
        """The first `ours` parameters are no settings. `owner` names the function in a refusal."""
        parameters = _after_ours(function, ours)
        self.owner = owner
        self.takes_any = any(one.kind == one.VAR_KEYWORD for one in parameters)
        by_name = (inspect.Parameter.POSITIONAL_OR_KEYWORD, inspect.Parameter.KEYWORD_ONLY)
        self.parameters = {one.name.lower(): one for one in parameters if one.kind in by_name}  # keys are typed so

    def takes(self, key: str) -> bool:
        return self.takes_any or key.lower().replace("-", "_") in self.parameters

    def defaults(self) -> dict[str, object]:
        return {one.name: one.default for one in self.parameters.values() if one.default is not one.empty}

    def parse(self, settings: Mapping[str, str]) -> dict[str, object]:
        keywords = {}
        for key, text in settings.items():
            self._check_known(key)
            value = _SWITCHES.get(text, literal(text))
            if key not in self.parameters:
                keywords[key] = value
                continue
            parameter = self.parameters[key]
            what = f"The setting {key} of {self.owner} is {quoted(text)}"
            keywords[parameter.name] = _as_annotated(value, parameter.annotation, what)
        for one in self.parameters.values():
            if one.default is one.empty and one.name not in keywords:
                raise InputError(f"{self.owner} needs the setting {one.name}. Add :{one.name}=… to its name.")
        return keywords

    def parse_loosely(self, settings: Mapping[str, str]) -> dict[str, object]:
        """For players, whose annotations have never been checked. Only an unknown key is refused."""
        keywords = {}
        for key, text in settings.items():
            self._check_known(key)
            if key in self.parameters:
                keywords[self.parameters[key].name] = _like_default(literal(text), self.parameters[key].default)
            else:
                keywords[key] = literal(text)
        return keywords

    def _check_known(self, key: str) -> None:
        if not self.takes(key):
            fix = "" if self.parameters else "It has none."
            raise unknown(f"setting of {self.owner},", key, self.parameters, fix)


def _after_ours(function: Callable[..., object], ours: int) -> list[inspect.Parameter]:
    """Ours are given by position, and may all fall into `*args`."""
    try:
        parameters = list(inspect.signature(function).parameters.values())
    except ValueError:  # as of a subclass of dict, which might take anything
        return [inspect.Parameter("settings", inspect.Parameter.VAR_KEYWORD)]
    by_position = [one for one in parameters if one.kind in (one.POSITIONAL_ONLY, one.POSITIONAL_OR_KEYWORD)]
    return parameters[min(ours, len(by_position)) :]


def _like_default(value: object, default: object) -> object:
    """`false` would be a text that counts as true, and `1e3` a float that `range` refuses."""
    if isinstance(default, bool) and isinstance(value, str):
        return _SWITCHES.get(value, value)
    if isinstance(default, int) and isinstance(value, float) and value.is_integer():
        return int(value)
    return value


def _as_annotated(value: object, annotation: object, what: str) -> object:
    """Only numbers are checked. An annotation may itself be text."""
    if annotation in (float, "float") and not isinstance(value, int | float):
        raise InputError(f"{what}. Give a number.")
    if annotation in (int, "int"):
        if not isinstance(value, int | float) or value % 1 != 0:
            raise InputError(f"{what}. Give a whole number.")
        return int(value)
    return value


_SWITCHES: dict[str, object] = {"true": True, "false": False}  # as the built-in methods' are typed


def literal(text: str) -> object:
    """A number, a list and so on as Python would read it, and anything else as text."""
    try:
        return ast.literal_eval(text)
    except (ValueError, SyntaxError):
        return text
