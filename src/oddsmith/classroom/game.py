"""The course's `Game`: the `lab` rules, dealt from a list of cards.

A student's search plays a great many rounds here. The engine is too slow to call from Python for that, so a silent
round puts the events in order itself. A round that is told aloud goes through the engine, and meets the same cards.
"""

from collections.abc import Callable, Sequence

from oddsmith.blackjack.players.classroom import Action, Card, Player, ask, name_of, same_value
from oddsmith.blackjack.rulebook.choices import UNSPLIT
from oddsmith.classroom.hands import NO_CARDS, Hand, context_after_splitting, draw, hand_of
from oddsmith.core.errors import InputError, either

BET = 2


class Game:
    """Plays rounds of blackjack with one player, dealt from a fresh shuffle of `cards`.

    `split_rule` may forbid splitting cards of equal value, as `same_rank` does. With `verbose`, each event is printed.
    """

    def __init__(
        self,
        cards: Sequence[Card],
        player: Player,
        split_rule: Callable[[Card, Card], bool] = same_value,
        verbose: bool = True,
    ) -> None:
        self.cards = cards
        self.player = player
        self.split_rule = split_rule
        self.verbose = verbose

    def round(self) -> float:
        """Bet 2, play a round from a fresh shuffle, and return the money won."""
        self.player.reset()
        pile = list(self.cards)
        first = draw(pile)
        up = draw(pile)
        second = draw(pile)
        return self._finish([first, second], up, draw(pile), pile, BET)

    def continue_round(self, player_cards: Sequence[Card], dealer_cards: Sequence[Card], bet: float) -> float:
        """Finish a round from a shuffle of `cards`, from which the caller has removed those seen."""
        if len(player_cards) < 2 or not dealer_cards:
            raise InputError("continue_round needs two or more player's cards and the dealer's up card.")
        pile = list(self.cards)
        hole = dealer_cards[1] if len(dealer_cards) > 1 else draw(pile)
        return self._finish(list(player_cards), dealer_cards[0], hole, pile, bet)

    def _finish(self, cards: list[Card], up: Card, hole: Card, pile: list[Card], bet: float) -> float:
        if self.verbose:
            from oddsmith.classroom.aloud import play_aloud  # a silent round needs no engine

            won = play_aloud(cards, up, hole, pile, bet, self._ask)
        else:
            won = bet * self._play_silently(cards, up, hole, pile)
        return int(won) if won == int(won) else won

    def _play_silently(self, cards: list[Card], up: Card, hole: Card, pile: list[Card]) -> float:
        finished = self._play_hand(hand_of(cards), cards, UNSPLIT, up, pile)

        dealer = NO_CARDS.plus(up).plus(hole)
        if any(hand.is_live for hand, _ in finished):
            while dealer.dealer_draws:
                dealer = dealer.plus(draw(pile))
        won = 0.0
        for hand, stake in finished:
            won += stake * hand.payoff_against(dealer)
        return won

    def _play_hand(
        self, hand: Hand, cards: list[Card], context: int, up: Card, pile: list[Card]
    ) -> list[tuple[Hand, int]]:
        """Returns the hand as it ends, with its stake. After a split there are two."""
        while actions := hand.actions[context]:
            action = self._ask(cards, actions, up)
            if action == Action.STAND:
                break
            if action == Action.SPLIT:
                return self._play_split(cards[0], up, pile) + self._play_split(cards[1], up, pile)
            cards.append(draw(pile))
            hand = hand.plus(cards[-1])
            if action == Action.DOUBLE_DOWN:
                return [(hand, 2)]
        return [(hand, 1)]

    def _play_split(self, first: Card, up: Card, pile: list[Card]) -> list[tuple[Hand, int]]:
        second = draw(pile)
        hand = NO_CARDS.plus(first).plus(second).after_a_split()
        return self._play_hand(hand, [first, second], context_after_splitting(first), up, pile)

    def _ask(self, cards: list[Card], actions: list[Action], up: Card) -> Action:
        if Action.SPLIT in actions and not self.split_rule(cards[0], cards[1]):
            actions = [action for action in actions if action != Action.SPLIT]
        choice = ask(self.player, cards, actions, [up])
        if choice not in actions:
            legal_names = either(action.name for action in actions)
            raise InputError(
                f"{self.player.name} kept choosing {name_of(choice)[:60]} on {cards}. Return {legal_names}."
            )
        return choice
