"""A game run from Python, one event at a time, at which any mix of players can sit."""

import copy
from collections.abc import Mapping, Sequence
from typing import cast

from oddsmith.core.bot import Bot
from oddsmith.core.contract.breaches import ENDLESS_CHANCE, MAX_CHANCE_EVENTS, refuse
from oddsmith.core.player import Limits
from oddsmith.core.protocol import CHANCE, NOBODY, Policy, State
from oddsmith.core.rng import stream
from oddsmith.core.rounds import Round
from oddsmith.core.watching import watchers_among, with_own_memory
from oddsmith.workbench.kit import Kit
from oddsmith.workbench.players.guarded import UserPlayer, seed_shared_randomness
from oddsmith.workbench.players.users import player_in_seat

USUAL_LIMITS = Limits(1, 12)


class Runner:
    """A seat with no bot is played by the caller. The streams are those of the compiled loops."""

    round: Round

    def __init__(
        self,
        kit: Kit,
        bots: Sequence[Bot | None],
        seed: int,
        chunk: int = 0,
        limits: Limits | None = None,
        narrate: bool = False,
    ) -> None:
        self.game = kit.game
        self.round_class = kit.round_class
        self.limits = limits
        self.narrate = narrate
        self.states = self.game.new_states()
        self.luck = stream(seed, chunk, 0)
        self.choices = stream(seed, chunk, 1)
        if any(bot and bot.is_users for bot in bots):
            seed_shared_randomness(int(self.choices[0]))
        self.players = [_player_of(bot, seat) for seat, bot in enumerate(bots)]
        self.user_players = [player for player in self.players if isinstance(player, UserPlayer)]
        self.watchers = watchers_among(self.players)
        self.bets = [1.0] * self.game.seats
        self._cards_told = 0
        self._decisions = 0

    def copy(self) -> "Runner":
        """Users' players and watchers are copied with what they remember. Other policies remember nothing."""
        policies = [player for player in self.players if not isinstance(player, UserPlayer)]
        copies: dict[int, object] = {id(thing): thing for thing in [self.game, *policies]}
        if hasattr(self, "round"):
            copies[id(self.round.game)] = self.round.game
        for watcher in self.watchers:
            copies[id(watcher)] = with_own_memory(watcher)
        return copy.deepcopy(self, copies)

    def begin(self, stakes: Mapping[int, float] | None = None, unit: float = 1) -> None:
        """Take bets, or the `stakes` given by seat, then deal until someone must decide.

        They are all in minimum bets. Only the round's log tells them in money, at `unit` each.
        """
        bets = self.ask_for_bets()
        for seat, stake in (stakes or {}).items():
            bets[seat] = stake
        self.deal(bets, unit=unit)

    def ask_for_bets(self) -> list[float]:
        """The first half of `begin`."""
        self.round = self.round_class(self.game, self.states, self.narrate)
        self._cards_told = 0
        self._decisions = 0
        return [self._bet_of(seat) for seat in range(self.game.seats)]

    def deal(self, bets: list[float], left_out: Sequence[int] = (), unit: float = 1) -> None:
        """The second half. A seat that bets nothing still gets a hand, unless it is `left_out`."""
        self.bets = bets
        self.round.bets = [unit * bet for bet in bets]
        if left_out:
            self.round.leave_out(left_out)
        self._advance()

    def play_round(self) -> State:
        self.begin()
        while not self.over:
            self.act(self.choice())
        return self.round.state

    @property
    def seat_to_move(self) -> int:
        return self.round.seats[self.round.mover]

    def choice(self) -> int:
        """What the mover's player would do."""
        player = self.players[self.seat_to_move]
        if isinstance(player, UserPlayer):
            return player.act(self.round.observe(self.choices), self.game.legal_actions(self.round.fields))
        return int(cast(Policy, player).choose(self.round.game.engine, self.round.state, self.choices))

    def act(self, action: int) -> None:
        self._decisions += 1
        if self._decisions > self.game.max_decisions:
            self.game.engine.check_length(self.round.state, self._decisions)
        for watcher in self.watchers:
            watcher.watch(self.round.game.engine, self.round.state, action)
        self.round.act(action)
        self._advance()

    @property
    def over(self) -> bool:
        return self.round.mover == NOBODY

    def winnings(self) -> list[float]:
        won = [0.0] * self.game.seats
        for place, seat in enumerate(self.round.seats):
            won[seat] = self.bets[seat] * self.round.game.verbs.payoff(self.round.fields, place)
        return won

    def take_log(self) -> list[str]:
        """What has been said since this was last asked."""
        lines = self.round.log
        self.round.log = []
        return lines

    def _bet_of(self, seat: int) -> float:
        """A seat that does not choose its bet repeats its last."""
        player = self.players[seat]
        if isinstance(player, UserPlayer):
            if self.round.fresh:
                player.tell("shuffled")
            player.tell("new_round")
            return player.bet(self.limits) if self.limits else 1.0
        chosen = None if player is None else self.round.bet_of(cast(Policy, player))
        return self.bets[seat] if chosen is None else chosen

    def _advance(self) -> None:
        events = 0
        while self.round.mover == CHANCE:
            events += 1
            if events > MAX_CHANCE_EVENTS:
                refuse(self.game.engine, ENDLESS_CHANCE, self.round.state, MAX_CHANCE_EVENTS)
            self.round.resolve(self.game.verbs.sample(self.round.fields, self.luck))
        for player in self.user_players:
            if player.counts:
                self._show_new_cards(player)
        self._cards_told = len(self.round.shown)
        if self.user_players and self.over:
            self._settle()

    def _settle(self) -> None:
        for player, net in zip(self.players, self.winnings(), strict=True):
            if isinstance(player, UserPlayer):
                player.tell("settled", float(net) + 0.0)  # adding 0 turns -0.0 into 0.0

    def _show_new_cards(self, player: UserPlayer) -> None:
        for card in self.round.shown[self._cards_told :]:
            if card is None:
                player.tell("shuffled")
            else:
                player.tell("see", card)


def _player_of(bot: Bot | None, seat: int) -> Policy | UserPlayer | None:
    if bot is None:
        return None
    return player_in_seat(bot, seat) if bot.is_users else bot.policy()
