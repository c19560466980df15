"""Blackjack's own players, by name."""

from collections.abc import Sequence

from oddsmith.blackjack.charts import Chart, chart_actions
from oddsmith.blackjack.exact.solver import solver_for
from oddsmith.blackjack.game import Blackjack, require_blackjack
from oddsmith.blackjack.players import simple
from oddsmith.core.bot import Bot, Shared
from oddsmith.core.policies import Lookup
from oddsmith.workbench.kit import Kit, PlayerKind
from oddsmith.workbench.specs import PlayerSpec

_COUNTERS = "oddsmith.blackjack.players.counters"
_PLANS = "oddsmith.blackjack.players.plans"


def chart_bot(name: str, chart: Chart, game: Blackjack, notes: Sequence[str] = ()) -> Bot:
    return Bot(name, Shared(Lookup(chart_actions(chart, game, name))), chart, notes=notes)


def _basic(player: PlayerSpec, kit: Kit) -> Bot:
    game = require_blackjack(kit.game, player.name)
    return chart_bot(player.name, solver_for(game).chart, game)


def _threshold(player: PlayerSpec, kit: Kit) -> Bot:
    return Bot.of(player.name, Lookup(simple.threshold(require_blackjack(kit.game, player.name))))


def _timid(player: PlayerSpec, kit: Kit) -> Bot:
    return Bot.of(player.name, Lookup(simple.timid(require_blackjack(kit.game, player.name))))


PLAYERS = {
    "basic": PlayerKind(_basic),
    "threshold": PlayerKind(_threshold),
    "timid": PlayerKind(_timid),
    "counter": PlayerKind(f"{_COUNTERS}:counter", f"{_PLANS}:CounterSettings", baseline=False, bets=True),
    "tracker": PlayerKind(f"{_COUNTERS}:tracker", f"{_COUNTERS}:TrackerSettings", baseline=False, bets=True),
}
