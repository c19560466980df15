"""The typed settings of every method and player that has any."""

from typing import Any

from oddsmith.blackjack.players.counters import CounterSettings, TrackerSettings
from oddsmith.methods.lookahead import LookaheadSettings
from oddsmith.workbench.players.methods import METHODS, learner_class
from oddsmith.workbench.players.searchers import SEARCHES

PLAYER_SETTINGS: dict[str, Any] = {
    **{name: record for name, (record, _) in SEARCHES.items()},
    "expert": LookaheadSettings,
    "counter": CounterSettings,
    "tracker": TrackerSettings,
}


def settings_class(name: str) -> Any:
    """None for a player with no settings."""
    return learner_class(name).settings_class if name in METHODS else PLAYER_SETTINGS.get(name)
