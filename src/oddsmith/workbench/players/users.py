"""Users' players, with every answer checked and every failure blamed on its line."""

import ast
import inspect
import sys
from contextlib import redirect_stdout, suppress
from functools import partial
from numbers import Real
from typing import Any

from oddsmith.blackjack.players import classroom
from oddsmith.core.bot import Bot, Shared
from oddsmith.core.errors import InputError, either, quoted
from oddsmith.core.parsing import parse_spec
from oddsmith.core.player import Limits, Player
from oddsmith.core.protocol import Game
from oddsmith.core.user_code.blame import blame
from oddsmith.core.user_code.folders import take_back_names
from oddsmith.core.user_code.loading import Reference, load_object, note_class
from oddsmith.workbench.loading import require_blackjack

EFFORT = 500


class UserPlayer:
    def __init__(self, name: str, path: str, make: Any, game: Game) -> None:
        self.name, self.path, self.make, self.game = name, path, make, game
        self.player = self._call(make, "while the player was made")
        if hasattr(self.player, "get_action"):
            self.player = classroom.Seated(self.player)
        self.bets = self._overrides("bet")
        self.counts = self._overrides("see")
        self.fixed = bool(getattr(self.player, "fixed", False))

    def afresh(self) -> "UserPlayer":
        return UserPlayer(self.name, self.path, self.make, self.game)

    def act(self, observation: Any, legal: list[int]) -> int:
        names = [self.game.actions[action] for action in legal]
        choice = self._call(self.player.act, observation, observation, list(names))
        if not isinstance(choice, str) or choice not in names:
            raise InputError(
                f"{self._where()} returned the illegal action {quoted(choice)} on {observation}. "
                f"Return {either(map(repr, names))}."
            )
        return legal[names.index(choice)]

    def bet(self, limits: Limits) -> float:
        amount = self._call(self.player.bet, "while betting", limits) if self.bets else limits.low
        if not isinstance(amount, Real) or not (amount == 0 or limits.low <= float(amount) <= limits.high):
            raise InputError(
                f"{self._where('bet')} bet {quoted(amount)}. "
                f"Bet 0, or {limits.low:g} to {limits.high:g}; --bets sets the limits."
            )
        return float(amount)

    def tell(self, method: str, *args: Any) -> None:
        if hasattr(self.player, method):
            self._call(getattr(self.player, method), f"in {method}({', '.join(map(repr, args))})", *args)

    def _overrides(self, method: str) -> bool:
        return getattr(type(self.player), method, getattr(Player, method)) is not getattr(Player, method)

    def _where(self, method: str = "act") -> str:
        player = getattr(self.player, "student", self.player)
        code = getattr(getattr(player, method, None) or getattr(player, "get_action", None), "__code__", None)
        return f"{self.path}, line {code.co_firstlineno}: {code.co_name}" if code else self.name

    def _call(self, function: Any, when: Any, *args: Any) -> Any:
        try:
            with redirect_stdout(sys.stderr):  # a stray print must not spoil the JSON
                return function(*args)
        except (Exception, SystemExit) as error:
            raise blame(self.path, error, when if isinstance(when, str) else f"on {when}") from error
        finally:
            take_back_names()


def guest_from_file(text: str, reference: Reference, game: Game) -> Bot:
    settings: dict[str, Any] = dict(parse_spec(reference.settings).settings)
    for key, value in settings.items():
        with suppress(ValueError, SyntaxError):
            settings[key] = ast.literal_eval(value)
    with redirect_stdout(sys.stderr):
        found = load_object(reference)
    return guest(found, game, text, reference.path, settings)


def guest(player: Any, game: Game, name: str = "", path: str = "", settings: dict[str, Any] | None = None) -> Bot:
    """A class is made afresh for each chunk of work. An instance is used as it is."""
    cls = player if isinstance(player, type) else type(player)
    name = name or cls.__name__
    if not (hasattr(cls, "act") or hasattr(cls, "get_action")):
        raise InputError(f"{name} is not a player. Subclass oddsmith.Player and write act(observation, legal).")
    note_class(cls)
    with suppress(TypeError, OSError):
        path = path or inspect.getfile(cls)
    args = []
    if hasattr(cls, "get_action"):
        args = [name, classroom.cards_of(require_blackjack(game, "A classroom player").shoe)]
    make = partial(cls, *args, **(settings or {})) if player is cls else Shared(player)
    return Bot(name, partial(UserPlayer, name, path or name, make, game), effort=EFFORT, is_users=True)
