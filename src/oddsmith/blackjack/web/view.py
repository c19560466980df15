"""Blackjack as the server sees it."""

from types import MappingProxyType
from typing import cast

import numpy as np

from oddsmith.blackjack.chart_codes import ALL_CODES, meaning_of
from oddsmith.blackjack.counting.published import SYSTEMS
from oddsmith.blackjack.counting.systems import DECK, System, named_tags
from oddsmith.blackjack.deck_sources import DECK_NAMES, parse_deck
from oddsmith.blackjack.game import Blackjack
from oddsmith.blackjack.judge import BlackjackJudge, judge_of_shoe
from oddsmith.blackjack.rule_words import in_words
from oddsmith.blackjack.shorthand import MEANINGS, parse_game
from oddsmith.blackjack.web import counting, rules, strategy
from oddsmith.blackjack.web.drawing import draw_table
from oddsmith.blackjack.web.models import BlackjackOut
from oddsmith.blackjack.web.practice import routes as practice
from oddsmith.core.protocol import Array
from oddsmith.core.storage.records import Json
from oddsmith.games import DEFAULT_GAME
from oddsmith.web.inputs import sheets_of
from oddsmith.web.models import GameIn, ShoeCount
from oddsmith.web.view import GameView
from oddsmith.workbench.kit import Kit
from oddsmith.workbench.sessions.tree import Node, Session

_PLAYERS = {
    "Good players": {
        "basic": "the best chart",
        "optimal": "the best play for its very cards",
        "counter": "counts cards, and varies its bet",
        "tracker": "remembers every card",
    },
    "Poor players": {"threshold": "hits by one simple rule", "timid": "always stands"},
}
_REWORDINGS = {
    "Add --max-risk 5% or --kelly 0.5 to size them to yours": "Size them by risk or by Kelly to suit yours",
    ", or --wong best": ", or sit out below the best count",
    "Lower --wong": "Sit out fewer counts",
    "--wong best is chosen along with the bets. With --ramp, give it": "With your own ramp, say when to sit out as",
    "--wong best sits out": "The best count to sit out below would sit out",
    "Raise --wong": "Raise wong",
    "Raise --chip": "Lower the limits",
    "Drop --initial-count": "Leave out initial_count",
    "Drop --side-count": "Leave out side_count",
    "Use a larger -n": "Simulate more rounds",
    "Play more rounds with -n": "Simulate more rounds",
    "Give --deck spanish": "Choose the deck spanish",
    ", or give a list of indices to `count --indices`": "",
    ", as `solve --out` writes": "",
    "after the file's name, like FILE:": "among the options, like ",
    "join several files as A+B+C": "choose several files at once",
    "; `oddsmith rules` lists them": ", and the menus offer the usual ones",
    "Give them to `count` with --bets": "They have a field of their own in Counting",
    " Give them with --spots.": "",
    ", your own tags, or a file": ", or give your own tags",
    "FILE:": "the option ",
}


class BlackjackView(GameView):
    position_model = BlackjackOut
    sample_game = DEFAULT_GAME
    sample_players = ("basic",)
    simplest_game = "hitstick"
    player_groups = MappingProxyType(_PLAYERS)
    rewordings = MappingProxyType(_REWORDINGS)
    routers = (strategy.router, rules.router, counting.router, practice.router)
    job_kinds = (counting.COUNTING,)

    def draw(self, session: Session, node: Node) -> BlackjackOut:
        return draw_table(node)

    def rules_in_words(self, kit: Kit) -> list[str]:
        return [stated.words for stated in in_words(cast(Blackjack, kit.game).rules)]

    def usual_deck(self, game: str) -> str:
        _, deck = parse_game(game)
        return deck

    def deck_of(self, given: GameIn) -> object:
        if given.deck_file is None:
            return given.deck
        return parse_deck(sheets_of(given.deck_file), given.deck_file.name)

    def shoe_count(self, session: Session, node: Node) -> ShoeCount | None:
        """By Hi-Lo."""
        game = cast(Blackjack, session.game)
        if not game.engine.removal:
            return None
        unseen = _unseen(game, node)
        by_value = np.bincount(game.shoe.columns, unseen).astype(int).tolist()
        count = ShoeCount(unseen=dict(zip(game.labels, by_value, strict=True)), running=None, true=None)
        if game.shoe.has_usual_values:
            hi_lo = System(*named_tags("Hi-Lo", game))
            seen = game.engine.full[: len(unseen)] - unseen
            rule = hi_lo.count_rule(game)
            count.running = rule.start + float(rule.tags @ seen)
            if not hi_lo.imbalance(game):  # else the running count is the one to go by
                count.true = count.running * DECK / max(int(unseen.sum()), 1)
        return count

    def judge_of_cards_left(self, session: Session, node: Node) -> BlackjackJudge | None:
        """The solver deals the hand and the up card itself, so those go back into its shoe."""
        game = cast(Blackjack, session.game)
        if node.mover is None or not game.engine.removal:
            return None
        state = node.runner.round.state
        copies = _unseen(game, node) + state["held"][: len(game.cards)]
        copies[state["up"]] += 1
        other_hands = state["hands"][node.runner.round.mover] - 1
        copies[state["first"][state["turn"]]] += other_hands  # each has a card of the pair
        return judge_of_shoe(game, tuple(copies.tolist()))

    def catalogue(self) -> Json:
        codes = {code: meaning_of(code) for code in ALL_CODES}
        return {"decks": list(DECK_NAMES), "rules": MEANINGS, "systems": list(SYSTEMS), "codes": codes}


def _unseen(game: Blackjack, node: Node) -> Array:
    """[rank] Between rounds, a shoe that is due to be shuffled counts as full."""
    state = node.runner.states[0]
    if node.mover is None and state["before_cut"] <= 0:
        return np.array([rank.copies for rank in game.shoe.ranks])
    return np.array([game.engine.unseen(state, rank) for rank in range(len(game.shoe.ranks))])


VIEW = BlackjackView()
