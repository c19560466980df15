"""Users' players, with every answer checked and every failure blamed on its line."""

import inspect
import sys
from collections.abc import Callable, Mapping
from contextlib import redirect_stdout, suppress
from dataclasses import dataclass
from functools import partial
from numbers import Real
from typing import cast

from oddsmith.core.bot import Bot, Shared
from oddsmith.core.errors import InputError, either, quoted
from oddsmith.core.parsing import Reference, parse_spec
from oddsmith.core.player import Human, Limits, Player
from oddsmith.core.protocol import Game
from oddsmith.core.user_code.calling import Answer, On, call_users
from oddsmith.core.user_code.keywords import literal
from oddsmith.core.user_code.loading import load_object, note_class
from oddsmith.workbench.kit import Kit
from oddsmith.workbench.kit_parts import Adapter
from oddsmith.workbench.players.names import kits_to_ask
from oddsmith.workbench.players.users_methods import is_learner
from oddsmith.workbench.specs import PlayerSpec

EFFORT = 500


@dataclass(frozen=True)
class Source:
    """Where a user's player comes from."""

    name: str
    path: str  # to blame, if no line of the user's can be
    make: Callable[[], object]
    adapter: Adapter | None


class UserPlayer:
    def __init__(self, source: Source, game: Game) -> None:
        self.source = source
        self.game = game
        self.name = source.name
        self.instance = self._call(source.make, "while the player was made")
        self.player = source.adapter.wrap(self.instance) if source.adapter else cast(Player, self.instance)
        self.bets = self._overrides("bet")
        self.counts = self._overrides("see")
        self.fixed = bool(getattr(self.player, "fixed", False))

    def afresh(self) -> "UserPlayer":
        return UserPlayer(self.source, self.game)

    def act(self, observation: object, legal: list[int]) -> int:
        names = [self.game.actions[action] for action in legal]
        choice = self._call(self.player.act, On(observation), observation, list(names))
        if not isinstance(choice, str) or choice not in names:
            asked = self.source.adapter.acts_by if self.source.adapter else "act"
            raise InputError(
                f"{self._place_of(asked)} returned the illegal action {quoted(choice)} on {observation}. "
                f"Return {either(map(repr, names))}."
            )
        return legal[names.index(choice)]

    def bet(self, limits: Limits) -> float:
        if not self.bets:
            return float(limits.low)
        amount = self._call(self.player.bet, "while betting", limits)
        if not isinstance(amount, Real) or not (amount == 0 or limits.low <= float(amount) <= limits.high):
            raise InputError(
                f"{self._place_of('bet')} bet {quoted(amount)}. "
                f"Bet 0, or {limits.low:g} to {limits.high:g}; --bets sets the limits."
            )
        return float(amount)

    def tell(self, method: str, *args: object) -> None:
        if hasattr(self.player, method):
            self._call(getattr(self.player, method), f"in {method}({', '.join(map(repr, args))})", *args)

    def _overrides(self, method: str) -> bool:
        default = getattr(Player, method)
        return getattr(type(self.player), method, default) is not default

    def _place_of(self, method: str) -> str:
        code = getattr(getattr(self.instance, method, None), "__code__", None)
        if code is None:
            return self.name
        return f"{self.source.path}, line {code.co_firstlineno}: {code.co_name}"

    def _call(self, function: Callable[..., Answer], when: object, *args: object) -> Answer:
        return call_users(function, self.source.path, when, *args)


def not_a_player(method: str) -> InputError:
    fix = f"Run `oddsmith train GAME {method} --out FILE`, then give FILE."
    return InputError(f"{method} is a method, not a player. {fix}")


def human(player: PlayerSpec, kit: Kit) -> Bot:
    return users_bot(Human, kit, "human")


def users_bot_from_file(text: str, reference: Reference, kit: Kit) -> Bot:
    settings = {key: literal(value) for key, value in parse_spec(reference.settings).settings.items()}
    with redirect_stdout(sys.stderr):
        found = load_object(reference)
    return users_bot(found, kit, text, reference.path, settings)


def users_bot(
    player: object, kit: Kit, name: str = "", path: str = "", settings: Mapping[str, object] | None = None
) -> Bot:
    """A class is made afresh for each chunk of work. An instance is used as it is."""
    cls = player if isinstance(player, type) else type(player)
    name = name or cls.__name__
    if is_learner(player):
        raise not_a_player(name)
    adapter = _adapter_for(cls, kit)
    if adapter is None and not hasattr(cls, "act"):
        raise InputError(f"{name} is not a player. Subclass oddsmith.Player and write act(observation, legal).")
    note_class(cls)
    with suppress(TypeError, OSError):
        path = path or inspect.getfile(cls)
    make: Callable[[], object] = Shared(player)
    if player is cls:
        arguments = adapter.arguments(name) if adapter else ()
        make = partial(cls, *arguments, **(settings or {}))
    source = Source(name, path or name, make, adapter)
    return Bot(name, partial(UserPlayer, source, kit.game), effort=EFFORT, is_users=True)


def _adapter_for(cls: type, kit: Kit) -> Adapter | None:
    for asked in kits_to_ask(kit):
        adapter = asked.adapt_player(cls, kit.game)
        if adapter is not None or hasattr(cls, "act"):  # a class with `act` needs no other game's kit
            return adapter
    return None
