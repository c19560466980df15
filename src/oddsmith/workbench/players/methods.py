"""From what the user gave as a method to a learner."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from oddsmith.core.errors import InputError, either, unknown
from oddsmith.core.lazy import imported
from oddsmith.core.protocol import Policy
from oddsmith.workbench.kit import Kit
from oddsmith.workbench.players.lookup import compiled_policy, player_named
from oddsmith.workbench.players.names import kits_to_ask, learner_class, methods_of
from oddsmith.workbench.specs import MethodSpec

if TYPE_CHECKING:  # they bring in Pydantic
    from oddsmith.core.learner import Learner
    from oddsmith.core.settings import Settings


class Method(NamedTuple):
    """A method with its settings, which has been found to suit the game."""

    name: str
    learner_class: "type[Learner]"
    settings: "Settings"

    def new_learner(self, kit: Kit, seed: int) -> "Learner":
        return self.learner_class.against(_OpponentsByName(kit), kit.game, self.settings, seed)


@dataclass(frozen=True)
class _OpponentsByName:
    kit: Kit

    @property
    def usual(self) -> str:
        return self.kit.training_opponents

    def policy(self, name: str, wanted_by: str) -> Policy:
        return compiled_policy(player_named(name, self.kit), wanted_by)


def suitable_methods(kit: Kit) -> list[str]:
    names = []
    for name, place in methods_of([type(kit)]).items():
        learner: type[Learner] = imported(place)
        if not learner.objection(kit.game):
            names.append(name)
    return names


def load_method(method: MethodSpec, kit: Kit) -> Method:
    """The kit is in the form that is graded."""
    learner = learner_class(method.name, kit)
    if learner is None:
        raise unknown("method", method.name, methods_of(kits_to_ask(kit)))
    if objection := learner.objection(kit.game):
        others = [*suitable_methods(kit), "a search player such as mcts"]
        raise InputError(f"{method.name} cannot learn {kit.name}: {objection}. Use {either(others)}.")
    return Method(method.name, learner, learner.settings_class.parse(method.name, method.settings))
