"""A blackjack table as the page may see it. Only what lies face up is ever read."""

from typing import cast

import numpy as np

from oddsmith.blackjack.chart_codes import ALL_CODES, meaning_of
from oddsmith.blackjack.counting.published import SYSTEMS
from oddsmith.blackjack.counting.systems import DECK, System, named_tags
from oddsmith.blackjack.deck_sources import DECK_NAMES, parse_deck
from oddsmith.blackjack.game import Blackjack
from oddsmith.blackjack.judge import BlackjackJudge, judge_of_shoe
from oddsmith.blackjack.narration import BlackjackRound
from oddsmith.blackjack.rulebook.hands import SUITINGS
from oddsmith.blackjack.shorthand import MEANINGS, parse_game
from oddsmith.blackjack.state import NO_CARD
from oddsmith.blackjack.web import strategy
from oddsmith.blackjack.web.counting import COUNTING
from oddsmith.blackjack.web.models import BlackjackOut, HandOut
from oddsmith.core.protocol import Array
from oddsmith.core.storage.records import Json
from oddsmith.games import DEFAULT_GAME
from oddsmith.web.inputs import sheets_of
from oddsmith.web.models import GameIn, ShoeCount
from oddsmith.web.view import GameView
from oddsmith.workbench.runner import Runner
from oddsmith.workbench.sessions.tree import Node, Session


class BlackjackView(GameView):
    position_model = BlackjackOut
    sample_game = DEFAULT_GAME
    sample_players = ("basic",)
    routers = (strategy.router,)
    job_kinds = (COUNTING,)

    def draw(self, session: Session, node: Node) -> BlackjackOut:
        runner = node.runner
        seats = range(session.game.seats)
        view = BlackjackOut(
            dealer=HandOut(cards=[], total=""),
            face_down=False,
            hands=[[] for _ in seats],
            bets=runner.bets,
            insured=[False for _ in seats],
            banks=node.banks,
            shuffled=False,
        )
        if node.round == 0:
            return view
        played = cast(BlackjackRound, runner.round)
        state = played.state
        view.dealer = HandOut(cards=list(played.dealer), total=played.dealers_total())
        view.face_down = bool(state["hole"] != NO_CARD)
        view.shuffled = bool(played.fresh and played.game.engine.removal)
        view.hands = [[_hand(runner, seat, branch) for branch in played.branches_of(seat)] for seat in seats]
        view.insured = [bool(state["insured"][seat]) for seat in seats]
        return view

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
        copies[state["first"][state["turn"]]] += state["hands"][node.mover] - 1  # the other split hands' pair cards
        return judge_of_shoe(game, tuple(copies.tolist()))

    def catalogue(self) -> Json:
        codes = {code: meaning_of(code) for code in ALL_CODES}
        return {"decks": list(DECK_NAMES), "rules": MEANINGS, "systems": list(SYSTEMS), "codes": codes}


def _hand(runner: Runner, seat: int, branch: int) -> HandOut:
    played = cast(BlackjackRound, runner.round)
    state = played.state
    bet = runner.bets[seat]
    wager = played.wager_on(branch)
    suiting = played.game.tables.hands[state["hand"][branch]].suiting
    return HandOut(
        cards=list(played.hands[branch]),
        total=played.total(branch),
        active=not runner.over and bool(branch == state["turn"]),
        stake=bet * wager.own,
        free=bet * wager.free,
        suits=None if suiting is None else SUITINGS[suiting],
        net=bet * played.game.engine.branch_payoff(state, branch) if runner.over else None,
    )


def _unseen(game: Blackjack, node: Node) -> Array:
    """[rank] Between rounds, a shoe that is due to be shuffled counts as full."""
    state = node.runner.states[0]
    if node.mover is None and state["before_cut"] <= 0:
        return np.array([rank.copies for rank in game.shoe.ranks])
    return np.array([game.engine.unseen(state, rank) for rank in range(len(game.shoe.ranks))])


VIEW = BlackjackView()
