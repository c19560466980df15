"""Blackjack's kit. What only some jobs need is imported where it is used, so that the others start sooner."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from types import MappingProxyType
from typing import TYPE_CHECKING, Self, cast

from oddsmith.blackjack.advising import HandPosition
from oddsmith.blackjack.charts import Chart, chart_of
from oddsmith.blackjack.deck_sources import DECK_NAMES, load_deck
from oddsmith.blackjack.decks import Deck
from oddsmith.blackjack.game import Blackjack, blackjack, require_blackjack
from oddsmith.blackjack.judge import BlackjackJudge, judge_of_shoe
from oddsmith.blackjack.narration import BlackjackRound
from oddsmith.blackjack.players.named import PLAYERS, chart_bot
from oddsmith.blackjack.rulebook.choices import DECLINE
from oddsmith.blackjack.shoes import cards_to_finish, fill_shoe
from oddsmith.blackjack.shorthand import VARIANT_TOKENS, parse_game, variant_tokens
from oddsmith.blackjack.terms import TERMS
from oddsmith.core.bot import Bot
from oddsmith.core.errors import InputError
from oddsmith.core.pages import ChartCells
from oddsmith.core.player import Interface, Limits, Table
from oddsmith.core.policies import Lookup
from oddsmith.core.protocol import Game, Policy, State
from oddsmith.core.storage.records import Json
from oddsmith.workbench.document import Block
from oddsmith.workbench.kit import Kit
from oddsmith.workbench.kit_parts import Coach, Learned, Position, Scorekeeper, Simulator
from oddsmith.workbench.loading import load_kit
from oddsmith.workbench.players.guarded import Adapter
from oddsmith.workbench.specs import CardsSpec, GameSpec, PlayerSpec, PositionSpec

if TYPE_CHECKING:
    from oddsmith.core.trainer import Trainer
    from oddsmith.methods.mdp import MDP
    from oddsmith.workbench.environments.displays import AgentView

CLASSROOM = Interface(
    acts_by="get_action",
    arguments=3,
    leading=2,
    adapter="oddsmith.blackjack.players.classroom_adapter:ClassroomAdapter",
    given=("Player", "TimidPlayer", "BasicStrategyPlayer", "RolloutPlayer", "ConsolePlayer", "Dealer"),
    skeleton="MCTSPlayer",
)


class BlackjackKit(Kit):
    game: Blackjack

    judge_class = BlackjackJudge
    round_class = BlackjackRound
    players = PLAYERS
    methods = MappingProxyType({"genetic": "oddsmith.blackjack.evolution.charts:EvolvedChart"})
    measures = MappingProxyType({"count": "oddsmith.blackjack.jobs.measuring_scores:COUNT_MEASURE"})
    terms = TERMS
    interface = CLASSROOM
    takes_bets = True
    web_view = "oddsmith.blackjack.web.view:VIEW"

    @classmethod
    def parse(cls, text: str, cards: CardsSpec, seed: int) -> Self:
        """The seed picks the ranks of the `random` deck."""
        rules, usual_deck = parse_game(text)
        if cards.as_shares and cards.shoe is not None:
            rules = replace(rules, decks=1)  # the counts are the whole shoe, even where the rules say INF
        shoe = fill_shoe(rules, _deck_of(cards, usual_deck, seed), cards.shoe, cards.seen)
        if cards.as_shares:
            if not shoe.size:
                raise InputError("The shoe has no cards left. Give counts that are not all 0.")
            rules = replace(rules, decks=None)
        return cls(blackjack(rules, shoe))

    @property
    def title(self) -> str:
        return f"Blackjack, {self.name}, with the {self.deck_name} deck"

    @property
    def deck_name(self) -> str:
        return self.game.shoe.name

    def identity(self) -> Json:
        return super().identity() | {"cards": [list(rank) for rank in self.game.shoe.ranks]}

    def as_graded(self) -> Self:
        return self.with_game(self.game.off_the_top)

    def as_dealt(self) -> Self:
        return self.with_game(self.game.off_the_top.dealt_to_cut)

    def judge_of_next_round(self, state: State) -> BlackjackJudge | None:
        is_fresh = state["before_cut"] <= 0
        left = self.game.engine.full if is_fresh else state["left"]
        copies = tuple(left[: len(self.game.shoe.ranks)].tolist())
        if self.game.engine.removal and cards_to_finish(self.game.shoe.with_copies(copies), 1) > sum(copies):
            return None
        return judge_of_shoe(self.game, copies)

    def mdp(self) -> "MDP":
        from oddsmith.blackjack.mdp import mdp_of

        return mdp_of(self.game.off_the_top)

    def position(self, asked: PositionSpec) -> Position:
        position = HandPosition.parse(self.game, asked)
        if asked.true_count is None:
            return position
        from oddsmith.blackjack.players.coaching import PositionAtCount

        return PositionAtCount.of(position, asked.true_count, asked.counter)

    def coach(self, settings: Mapping[str, object]) -> Coach | None:
        game = self.game
        has_a_count = game.engine.removal and game.rules.penetration and game.shoe.has_usual_values
        if not settings and not has_a_count:
            return None
        from oddsmith.blackjack.players.coaching import CountingCoach
        from oddsmith.blackjack.players.plans import CounterSettings, counting_game, make_plan

        try:
            return CountingCoach(make_plan(counting_game(game), CounterSettings.parse("play", settings)))
        except InputError:
            if settings:
                raise
            return None  # nobody asked for one, and this shoe has nothing for Hi-Lo to count

    def table(self) -> Table:
        game = self.game
        cards = {card: rank.copies for card, rank in zip(game.cards, game.shoe.ranks, strict=True)}
        return Table(game.name, game.seats, deck=game.shoe.name, decks=game.rules.decks, cards=cards)

    @classmethod
    def read_player(cls, player: PlayerSpec, game: Game) -> Bot | None:
        if isinstance(player.given, Mapping):
            return chart_bot("chart", Chart(player.given), require_blackjack(game, "A chart"))
        from oddsmith.blackjack.players.chart_sources import names_chart, read_chart

        if not names_chart(player.text):
            return None
        game = require_blackjack(game, "A chart")
        chart, notes = read_chart(player.text, game)
        return chart_bot(player.text, chart, game, notes)

    @classmethod
    def adapt_player(cls, player_class: type, game: Game) -> Adapter | None:
        if not hasattr(player_class, CLASSROOM.acts_by):
            return None
        from oddsmith.blackjack.players.classroom_adapter import ClassroomAdapter

        return ClassroomAdapter(cls(require_blackjack(game, "A classroom player")).table(), player_class)

    def chart_of(self, trainer: "Trainer") -> ChartCells:
        """Every method learns blackjack as a table."""
        return trainer.chart() or chart_of(cast(Lookup, trainer.policy()).actions, self.game)

    def why_another_game(self, name: str) -> str | None:
        """A variant may ask the very questions that the classic game does, and want other answers."""
        ours = variant_tokens(self.game.rules)
        theirs = [word for word in name.split() if word in VARIANT_TOKENS]
        if extra := [token for token in ours if token not in theirs]:
            return f"it knows nothing of {' '.join(extra)}"
        if missing := [token for token in theirs if token not in ours]:
            return f"it counts on {' '.join(missing)}"
        return None

    def unlearned_actions(self) -> Mapping[str, int]:
        return {situation: DECLINE for situation in self.game.situations() if situation.startswith("insurance")}

    def simulator(self, bots: Sequence[Bot], seed: int, limits: Limits | None) -> Simulator:
        from oddsmith.blackjack.sampling import best_simulator

        return best_simulator(self, bots, seed, limits)

    def scorekeeper(self, bot: Bot, policy: Policy) -> Scorekeeper:
        from oddsmith.blackjack.sampling import winnings_by_shoe

        return winnings_by_shoe(bot, policy)

    def agent_view(self, observation: str) -> "AgentView":
        from oddsmith.blackjack.agent_view import blackjack_view

        return blackjack_view(self.game, observation)

    def report_sections(self, learned: Learned) -> list[Block]:
        from oddsmith.blackjack.reports.learned import learned_sections

        return learned_sections(self.game, learned)


def load_blackjack(game: GameSpec, seed: int, job: str) -> BlackjackKit:
    """For a job that no other game has."""
    return BlackjackKit(require_blackjack(load_kit(game, seed).game, job))


def _deck_of(cards: CardsSpec, usual: str, seed: int) -> Deck:
    if isinstance(cards.deck, Deck):
        return cards.deck
    if cards.deck is None:
        return load_deck(usual)
    name = str(cards.deck)
    if cards.deck_folder is not None and name.lower() not in DECK_NAMES:
        return load_deck(cards.deck_folder / name)
    return load_deck(name, seed)
