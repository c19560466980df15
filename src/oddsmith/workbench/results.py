"""What every job's result can do."""

import dataclasses
import math
from pathlib import Path
from typing import Any, ClassVar

import numpy as np

from oddsmith.blackjack.game import Blackjack
from oddsmith.core.protocol import Game


class Result:
    computed: ClassVar[tuple[str, ...]] = ()  # attributes worked out when first read

    def to_dict(self) -> dict[str, Any]:
        """The command's JSON object."""
        names = [field.name for field in dataclasses.fields(self) if not field.name.startswith("_")]  # type: ignore[arg-type]
        return {name: plain(getattr(self, name)) for name in (*names, *self.computed)}


@dataclasses.dataclass(kw_only=True)
class GameResult(Result):
    rules: str  # the game in full
    deck: str | None


def about(game: Game) -> dict[str, Any]:
    """The fields of a `GameResult`."""
    return {"rules": game.name, "deck": game.shoe.name if isinstance(game, Blackjack) else None}


def plain(value: Any) -> Any:
    """The value in JSON's own types. What is not a finite number becomes null."""
    if isinstance(value, Result):
        return value.to_dict()
    if dataclasses.is_dataclass(value):
        return plain(vars(value))
    if isinstance(value, dict):
        return {str(key): plain(item) for key, item in value.items()}
    if isinstance(value, np.ndarray | np.generic):
        return plain(value.tolist())
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    if isinstance(value, float) and not math.isfinite(value):
        return None
    return str(value) if isinstance(value, Path) else value
