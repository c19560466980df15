"""From what the user gave as a method to a trainer."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from oddsmith.core.errors import InputError, either, unknown
from oddsmith.core.lazy import imported
from oddsmith.core.protocol import Policy
from oddsmith.core.storage.records import Json
from oddsmith.workbench.kit import Kit
from oddsmith.workbench.players.lookup import compiled_policy, player_named
from oddsmith.workbench.players.names import kits_to_ask, methods_of, trainer_class
from oddsmith.workbench.players.users_methods import UsersMethod, users_method, users_object
from oddsmith.workbench.specs import MethodSpec

if TYPE_CHECKING:  # they bring in Pydantic
    from oddsmith.core.settings import Settings
    from oddsmith.core.trainer import Trainer


class BuiltInMethod(NamedTuple):
    name: str
    trainer_class: "type[Trainer]"
    settings: "Settings"

    @property
    def unit(self) -> str:
        return self.trainer_class.unit

    @property
    def resumable(self) -> bool:
        return True

    def settings_record(self) -> Json:
        return self.settings.model_dump(mode="json")

    def defaults_record(self) -> Json:
        return self.trainer_class.settings_class().model_dump(mode="json")

    def new_trainer(self, kit: Kit, seed: int) -> "Trainer":
        return self.trainer_class.against(_OpponentsByName(kit), kit.game, self.settings, seed)


Method = BuiltInMethod | UsersMethod  # with its settings, and found to suit the game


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
        trainer: type[Trainer] = imported(place)
        if not trainer.objection(kit.game):
            names.append(name)
    return names


def load_method(method: MethodSpec, kit: Kit) -> Method:
    """The kit is in the form that is graded."""
    if (found := users_object(method.name, method.given)) is not None:
        return users_method(found, method, kit)
    trainer = trainer_class(method.name, kit)
    if trainer is None:
        raise unknown("method", method.name, methods_of(kits_to_ask(kit)))
    if objection := trainer.objection(kit.game):
        others = [*suitable_methods(kit), "a search player such as mcts"]
        raise InputError(f"{method.name} cannot learn {kit.name}: {objection}. Use {either(others)}.")
    return BuiltInMethod(method.name, trainer, trainer.settings_class.parse(method.name, method.settings))
