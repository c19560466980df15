"""The base of every method's typed record of settings."""

from collections.abc import Iterator, Mapping
from typing import Annotated, ClassVar, Literal, NamedTuple, Self, get_args, get_origin

from pydantic import BaseModel, BeforeValidator, ConfigDict, ValidationError

from oddsmith.core.errors import InputError, quoted, unknown
from oddsmith.core.parsing import parse_amount, parse_count

Count = Annotated[int, BeforeValidator(lambda value: parse_count(value, "number", least=0))]
Amount = Annotated[float, BeforeValidator(lambda value: parse_amount(value, "amount"))]


class Described(NamedTuple):
    name: str
    help: str
    default: str  # as it would be typed; empty if it follows from the game
    choices: list[str]


class Settings(BaseModel):
    """Each field has a default and a line of help."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    # (key, other key, value): giving the first selects the second, or it would silently do nothing.
    implies: ClassVar[tuple[tuple[str, str, str], ...]] = ()

    # (key, values): what `tune` searches by default, as a range a..b or choices a|b.
    space: ClassVar[tuple[tuple[str, str], ...]] = ()

    # The settings whose values may name files, which a study looks for beside itself.
    file_settings: ClassVar[tuple[str, ...]] = ()

    @classmethod
    def names(cls) -> list[str]:
        return list(cls.model_fields)

    @classmethod
    def takes(cls, key: str) -> bool:
        return key in cls.model_fields

    @classmethod
    def described(cls) -> Iterator[Described]:
        for name, field in cls.model_fields.items():
            kinds = (field.annotation, *get_args(field.annotation))
            listed = [choice for kind in kinds if get_origin(kind) is Literal for choice in get_args(kind)]
            default = "" if field.default is None else str(field.default).lower()
            yield Described(name, field.description or "", default, ["true", "false"] if bool in kinds else listed)

    @classmethod
    def parse(cls, owner: str, given: Mapping[str, object]) -> Self:
        for key in given:
            if key not in cls.model_fields:
                raise unknown(f"setting of {owner},", key, cls.model_fields)
        implied = {other: value for key, other, value in cls.implies if key in given}
        try:
            return cls.model_validate({**implied, **given})
        except ValidationError as error:
            first = error.errors()[0]
            reason = first["msg"].removeprefix("Value error, ").replace("Input should", "it should").rstrip(".")
            reason = reason.partition(", unable to ")[0]
            where = f"{first['loc'][0]}={quoted(first['input'])}" if first["loc"] else "these settings"
            raise InputError(f"{owner} cannot take {where}: {reason}.") from None
