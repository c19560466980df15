"""`rules GAME`: each rule in plain words, and what it is worth to a player who plays best.

Rules help or spoil one another, so a rule has two worths, and neither kind adds up to the whole difference:

    alone = value(the usual game, with this rule) − value(the usual game)
    here  = value(this game) − value(this game, with the usual rule in its place)
"""

from dataclasses import replace
from typing import NamedTuple

from oddsmith.blackjack.deck_sources import load_deck
from oddsmith.blackjack.decks import Deck
from oddsmith.blackjack.exact.solver import solver_for
from oddsmith.blackjack.game import Blackjack, blackjack
from oddsmith.blackjack.kit import load_blackjack
from oddsmith.blackjack.results import ExplainedRules, RuleWorth
from oddsmith.blackjack.rule_words import in_words
from oddsmith.blackjack.rules import Rules
from oddsmith.blackjack.shoes import fill_shoe
from oddsmith.blackjack.shorthand import format_rules
from oddsmith.core.errors import InputError
from oddsmith.core.rng import choose_seed
from oddsmith.workbench.specs import GameSpec


class _Setup(NamedTuple):
    rules: Rules
    cards: Deck
    is_whole_shoe: bool = False  # else the cards are one deck

    def with_rule(self, field: str, like: "_Setup") -> "_Setup":
        return self._replace(rules=replace(self.rules, **{field: getattr(like.rules, field)}))

    def with_cards(self, like: "_Setup") -> "_Setup":
        return like._replace(rules=self.rules)

    def value(self) -> float:
        shoe = self.cards if self.is_whole_shoe else fill_shoe(self.rules, self.cards)
        return solver_for(blackjack(self.rules, shoe)).optimal.ev


def explain_rules(game: GameSpec, seed: int | None) -> ExplainedRules:
    kit = load_blackjack(game, choose_seed(seed), "rules")
    own = _setup_of(kit.game)
    usual = _Setup(Rules(), load_deck("default"))
    ev = solver_for(kit.game).ev
    usual_ev = usual.value()

    def row(token: str, words: str, added: _Setup, removed: _Setup) -> RuleWorth:
        if added == usual:
            return RuleWorth(token, words, usual=True, worth=0.0, worth_here=0.0)
        alone = _value_if_any(added)
        without = _value_if_any(removed)
        worth = None if alone is None else alone - usual_ev
        return RuleWorth(token, words, usual=False, worth=worth, worth_here=None if without is None else ev - without)

    rows = []
    if own.cards.ranks != usual.cards.ranks or own.is_whole_shoe:
        rows.append(row("deck", _cards_in_words(own), usual.with_cards(own), own.with_cards(usual)))
    for field, token, words in in_words(own.rules):
        if field != "decks" or not own.is_whole_shoe:
            rows.append(row(token, words, usual.with_rule(field, own), own.with_rule(field, usual)))
    return ExplainedRules(**kit.about(), ev=ev, usual_rules=format_rules(usual.rules), usual_ev=usual_ev, rows=rows)


def _setup_of(game: Blackjack) -> _Setup:
    decks = game.rules.decks or 1
    copies = [rank.copies for rank in game.shoe.ranks]
    if any(count % decks for count in copies):
        return _Setup(game.rules, game.shoe, is_whole_shoe=True)
    return _Setup(game.rules, game.shoe.with_copies(count // decks for count in copies))


def _value_if_any(setup: _Setup) -> float | None:
    """A game that nobody asked for may be beyond the solver, or too short of cards."""
    try:
        return setup.value()
    except InputError:
        return None


def _cards_in_words(setup: _Setup) -> str:
    if setup.cards == load_deck("spanish") and not setup.is_whole_shoe:
        return "The deck has no 10s, which leaves 48 cards. Jacks, queens and kings stay."
    counts = ", ".join(f"{rank.copies} × {rank.name}" for rank in setup.cards.ranks if rank.copies)
    return f"{'The shoe' if setup.is_whole_shoe else 'A deck'} holds {counts}."
