"""A kit is all that the workbench knows about a game beyond the protocol.

Everything has a default, so `Kit(game)` serves any `Game`. A game that has more to offer subclasses it. The jobs ask
the kit, and never which game they are serving. Where a class may be slow to import, the text `module:name` will do.
"""

import copy
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar, Self

from oddsmith.core import progress
from oddsmith.core.bot import Bot
from oddsmith.core.errors import InputError, either
from oddsmith.core.judge import CannotSolve, Judge, listing_objection, seats_objection
from oddsmith.core.pages import ChartCells
from oddsmith.core.player import Interface, Limits, Table
from oddsmith.core.protocol import Game, Policy, State
from oddsmith.core.rounds import Round
from oddsmith.core.storage.records import Json
from oddsmith.workbench.document import Block
from oddsmith.workbench.kit_parts import Coach, Learned, Measure, Position, Scorekeeper, Simulator
from oddsmith.workbench.players.guarded import Adapter
from oddsmith.workbench.positions import StatePosition, read_state
from oddsmith.workbench.results.base import About, Terms
from oddsmith.workbench.specs import CardsSpec, PlayerSpec, PositionSpec

if TYPE_CHECKING:  # they are slow to import
    from oddsmith.core.settings import Settings
    from oddsmith.core.storage.saved import Saved
    from oddsmith.core.trainer import Trainer
    from oddsmith.methods.mdp import MDP
    from oddsmith.workbench.environments.displays import AgentView

MakeBot = Callable[[PlayerSpec, "Kit"], Bot]


@dataclass(frozen=True)
class PlayerKind:
    """A player that has a name. One with settings may be named at any game, and must refuse those it cannot play."""

    make: MakeBot | str
    settings: "type[Settings] | str | None" = None
    baseline: bool = True  # whether `compare` ranks the methods against it
    bets: bool = False  # whether it lives off earlier rounds, so that no judge can grade it

    @classmethod
    def of(cls, policy: Policy) -> "PlayerKind":
        """For a policy with no settings and no scratch space."""
        return cls(lambda player, kit: Bot.of(player.name, policy))


class Kit:
    judge_class: ClassVar[type[Judge] | None] = None  # by default, one that lists the states of a small game
    round_class: ClassVar[type[Round]] = Round  # it puts events in words, and says what users' players are shown
    players: ClassVar[Mapping[str, PlayerKind]] = {}  # beside those that play any game
    methods: ClassVar[Mapping[str, "type[Trainer] | str"]] = {}  # likewise
    measures: ClassVar[Mapping[str, Measure | str]] = {}  # for studies, likewise
    interface: ClassVar[Interface | None] = None  # that users' players may be written to
    takes_bets: ClassVar[bool] = False  # whether rounds follow one another, each with its bets

    usual_opponent: ClassVar[str] = "mcts"  # in `play`
    usual_adviser: ClassVar[str | None] = None  # whom `advise` asks, where there is no judge
    hint_player: ClassVar[str] = "mcts"  # whose values are the hints, likewise
    training_opponents: ClassVar[str] = "random+self"  # of `dqn`
    network_file: ClassVar[Path | None] = None  # a trained network that comes with the game
    web_view: ClassVar[str | None] = None  # module:name of its `GameView`

    def __init__(self, game: Game) -> None:
        self.game = game

    def __getstate__(self) -> dict[str, object]:
        """A judge may hold a great deal, and belongs to one game. A copy makes its own."""
        return {name: value for name, value in vars(self).items() if name != "judge"}

    # The game

    @classmethod
    def parse(cls, text: str, cards: CardsSpec, seed: int) -> Self:
        """For a built-in game, the one that the user typed."""
        raise NotImplementedError

    @property
    def name(self) -> str:
        return self.game.name

    @property
    def title(self) -> str:
        """For the head of a report."""
        return self.game.name

    @property
    def deck_name(self) -> str | None:
        return None

    @property
    def terms(self) -> Terms:
        return Terms(in_shares=self.game.contest)

    def about(self) -> About:
        return About(rules=self.game.name, deck=self.deck_name, _terms=self.terms)

    def identity(self) -> Json:
        """What a saved file records of the game that it was made for."""
        return {"game": self.game.name, "actions": list(self.game.actions)}

    def with_game(self, game: Game) -> Self:
        if game is self.game:
            return self
        kit = copy.copy(self)
        kit.game = game
        return kit

    def with_seats(self, seats: int) -> Self:
        return self.with_game(self.game.with_seats(seats))

    def as_graded(self) -> Self:
        """With the form of the game that methods learn and the judge grades."""
        return self

    def as_dealt(self) -> Self:
        """For a game that `takes_bets`: as it is graded, but with all that one round leaves to the next."""
        return self

    # The judge

    @cached_property
    def judge(self) -> Judge | None:
        """For work that can do without one, and so does not wait for the largest games to be listed."""
        if self.judge_class is not None:
            return self._own_judge(self.judge_class)
        try:
            return self._listing_judge(quick=True)
        except InputError as reason:
            if not self.game.built_in:
                progress.note(f"Going on without a judge for {self.name}: {str(reason).rstrip('.')}.")
            return None

    def require_judge(self, job: str) -> Judge:
        judge = self.judge if self.judge_class is not None else vars(self).get("judge")
        if judge is not None:
            return judge
        try:
            self.judge = self._listing_judge(quick=False)
        except CannotSolve as reason:
            fix = "`oddsmith simulate`, `train` and `compare` can sample it."
            raise InputError(f"{job} needs a judge, and {self.name} has none: {reason}. {fix}") from None
        return self.judge

    def judge_of_next_round(self, state: State) -> Judge | None:
        """Of `as_dealt`, given what the last round left. None if that round cannot be valued."""
        return self.judge

    def judge_objection(self) -> str | None:
        """Why the game has no judge, as far as that can be told at once."""
        return None if self.judge_class is not None else listing_objection(self.game)

    def _own_judge(self, judge_class: type[Judge]) -> Judge:
        judge = judge_class(self.game)
        if objection := seats_objection(judge.game):
            raise InputError(f"{self.name} cannot have a judge: {objection}. Give it no judge_class.")
        return judge

    def _listing_judge(self, quick: bool) -> Judge:
        if objection := self.judge_objection():
            raise CannotSolve(objection)
        from oddsmith.methods.listing.judge import FULL, QUICK, ListingJudge  # the built-in games never need it

        return ListingJudge(self.game, QUICK if quick else FULL)

    def mdp(self) -> "MDP":
        """The game as it is graded, as a Markov decision process."""
        from oddsmith.methods.mdp import list_mdp

        return list_mdp(self.as_graded().game)

    def position(self, asked: PositionSpec) -> Position:
        """What `advise` is asked about."""
        return StatePosition(self.game, self.round_class, read_state(self.game, asked))

    def coach(self, settings: Mapping[str, object]) -> Coach | None:
        """For a person who practises betting in `play`. The settings are those of its options that were given."""
        if settings:
            options = either("--" + name.replace("_", "-") for name in settings)
            raise InputError(f"{self.name} has no bets to practise. Drop {options}.")
        return None

    # Players

    def table(self) -> Table:
        """What a user's player is told as it sits down."""
        return Table(self.game.name, self.game.seats)

    def baselines(self) -> list[str]:
        """The players that `compare` ranks the methods against."""
        own = [name for name, kind in self.players.items() if kind.baseline]
        if self.judge_objection() is None:
            own.insert(0, "optimal")
        return [*own, "random", "mcts", "flat-mc"]

    @classmethod
    def read_player(cls, player: PlayerSpec, game: Game) -> Bot | None:
        """A player given in a form of this kit's own, such as a chart. It refuses a game that is not the kit's."""
        return None

    @classmethod
    def read_saved(cls, name: str, file: "Saved", game: Game) -> Bot | None:
        """A player that one of this kit's own methods saved. It refuses likewise."""
        return None

    @classmethod
    def adapt_player(cls, player_class: type, game: Game) -> Adapter | None:
        """For a user's class that is written to this kit's `interface`. It refuses likewise."""
        return None

    def chart_of(self, trainer: "Trainer") -> ChartCells | None:
        """What it has learned, as people would write it down. It is saved with the player."""
        return trainer.chart()

    def why_another_game(self, name: str) -> str | None:
        """Why a table that was trained on the game of this name must not play here, even if it could."""
        return None

    def unlearned_actions(self) -> Mapping[str, int]:
        """What a trained table does in the situations that `as_graded` leaves out."""
        return {}

    # Playing many rounds

    def simulator(self, bots: Sequence[Bot], seed: int, limits: Limits | None) -> Simulator | None:
        """None to play these through the protocol."""
        return None

    def scorekeeper(self, bot: Bot, policy: Policy) -> Scorekeeper | None:
        """For a study of the first seat's winnings. None if each round is a deal of its own, for a bet of one."""
        return None

    # Environments

    def agent_view(self, observation: str) -> "AgentView":
        """How a Gymnasium environment shows the game. `observation` is "discrete" or "box"."""
        from oddsmith.workbench.environments.displays import usual_view  # only environments need it

        return usual_view(self.game, observation)

    # Reports

    def report_sections(self, learned: Learned) -> list[Block]:
        """What the reports of `train` and `compare` show of a trained player, after the learning curves."""
        return []
