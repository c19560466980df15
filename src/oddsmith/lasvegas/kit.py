"""Las Vegas's kit."""

from dataclasses import dataclass
from pathlib import Path
from types import MappingProxyType
from typing import TYPE_CHECKING, Self

from oddsmith.core.bot import Bot
from oddsmith.core.errors import InputError
from oddsmith.core.parsing import parse_spec
from oddsmith.core.protocol import Game
from oddsmith.core.rounds import Round
from oddsmith.core.storage.records import Json
from oddsmith.core.storage.saved import Saved
from oddsmith.lasvegas.game import LasVegas, lasvegas, parse_lasvegas
from oddsmith.lasvegas.greedy import Greedy
from oddsmith.lasvegas.narration import LasVegasRound
from oddsmith.lasvegas.positions import read_position, set_position
from oddsmith.workbench.kit import Kit, PlayerKind
from oddsmith.workbench.kit_parts import Position
from oddsmith.workbench.loading import refuse_cards
from oddsmith.workbench.specs import CardsSpec, PositionSpec

if TYPE_CHECKING:
    from oddsmith.workbench.environments.displays import AgentView


class LasVegasKit(Kit):
    game: LasVegas

    round_class = LasVegasRound
    players = MappingProxyType(
        {
            "greedy": PlayerKind.of(Greedy()),
            "network": PlayerKind("oddsmith.workbench.players.networks:shipped_network"),
            "strong": PlayerKind("oddsmith.lasvegas.players:strong"),
            "master": PlayerKind("oddsmith.lasvegas.players:master", "oddsmith.lasvegas.master.search:MasterSettings"),
        }
    )
    methods = MappingProxyType({"self-play": "oddsmith.lasvegas.strong.self_play:SelfPlay"})
    usual_opponent = "master"
    usual_adviser = "master"
    hint_player = "strong"
    training_opponents = "random+random+greedy+greedy+greedy+self"
    network_file = Path(__file__).with_name("network.safetensors")
    web_view = "oddsmith.lasvegas.web:VIEW"

    @classmethod
    def parse(cls, text: str, cards: CardsSpec, seed: int) -> Self:
        game = parse_lasvegas(parse_spec(text).settings)
        refuse_cards(game, cards)
        return cls(game)

    def judge_objection(self) -> str:
        return super().judge_objection() or "it is far too large to list"

    def baselines(self) -> list[str]:
        return [*super().baselines(), "expert"]

    @classmethod
    def read_saved(cls, name: str, file: Saved, game: Game) -> Bot | None:
        from oddsmith.lasvegas.players import KIND, strong_bot  # slow to import

        return strong_bot(name, file, game) if file.kind == KIND else None

    def position(self, asked: PositionSpec) -> Position:
        """The position settles how many seats there are, and whether there are neutral dice."""
        if asked.position is None or asked.names_a_hand:
            raise InputError("Las Vegas needs a position, and no cards. Give it with --position FILE.")
        given = read_position(asked.position)
        seats = self.game.with_seats(len(given["cash"])).seats
        neutral = self.game.neutral or any(key.startswith("white") for key in given)
        return _GivenPosition(lasvegas(seats, neutral), given)

    def agent_view(self, observation: str) -> "AgentView":
        from oddsmith.lasvegas.agent_view import lasvegas_view  # only environments need it

        return lasvegas_view(self.game) if observation == "box" else super().agent_view(observation)


@dataclass(frozen=True)
class _GivenPosition:
    game: LasVegas
    given: Json

    def set_up(self, seed: int) -> Round:
        played = LasVegasRound(self.game, self.game.new_states())
        set_position(self.game, played.state, self.given)
        return played

    def exact_values(self) -> None:
        return None
