"""`play`: a table in the terminal, to play at or to watch."""

import select
import sys
import time
from collections import deque
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from oddsmith.cli.printing import say
from oddsmith.core.bot import Bot
from oddsmith.core.errors import either
from oddsmith.core.parsing import amount_in
from oddsmith.core.player import Limits
from oddsmith.core.rng import choose_seed
from oddsmith.workbench.kit import Kit
from oddsmith.workbench.kit_parts import Coach
from oddsmith.workbench.loading import load_kit
from oddsmith.workbench.players.lookup import load_player
from oddsmith.workbench.results.base import with_deck
from oddsmith.workbench.runner import USUAL_LIMITS, Runner
from oddsmith.workbench.sessions.hints import hint
from oddsmith.workbench.specs import GameSpec, PlayerSpec

STEPS_KEPT = 500
UNATTENDED_ROUNDS = 10
USUAL_DELAY = 0.8
BACK, NEXT, QUIT = "b", "n", "q"
_KEYS = {"split": "p", "surrender": "r", "decline": "n"}  # for actions whose first letter is mostly another's
_WATCHING = "Enter pauses or plays on; then n steps on, b steps back, ? hints and q quits."


class PlaySpec(NamedTuple):
    rounds: int | None
    hints: bool
    delay: float | None  # seconds before a bot's move
    practice: Mapping[str, object]  # the coach's settings, as far as they were given


def open_table(game: GameSpec, players: Sequence[PlayerSpec], how: PlaySpec, seed: int | None) -> None:
    seed = choose_seed(seed)
    kit = load_kit(game, seed)
    if not players:
        opponents = [PlayerSpec.parse(kit.usual_opponent)] * (kit.game.seats - 1)
        players = [PlayerSpec.parse("human"), *opponents]
    kit = kit.with_seats(len(players))
    seats = [None if player.text.lower() == "human" else load_player(player, kit) for player in players]
    rounds = how.rounds
    if not sys.stdin.isatty() and None not in seats:  # nobody is there to stop it
        rounds = rounds or UNATTENDED_ROUNDS
    delay = how.delay
    if delay is None:
        delay = USUAL_DELAY if sys.stdout.isatty() else 0.0
    coach = kit.coach(how.practice) if how.hints or how.practice else None
    say(f"{with_deck(kit.name, kit.deck_name)}, seed {seed}", "bold")
    Terminal(kit, seats, seed, how.hints, delay, coach).run(rounds)


@dataclass
class _Moment:
    runner: Runner
    rounds: int
    banks: list[float]


class Terminal:
    """A seat with no bot is a person's."""

    def __init__(
        self, kit: Kit, seats: Sequence[Bot | None], seed: int, hints: bool, delay: float, coach: Coach | None = None
    ) -> None:
        self.kit = kit
        self.game = kit.game
        self.seats = seats
        self.hints = hints
        self.delay = delay
        limits = None if self.game.contest else USUAL_LIMITS
        self.coach = coach
        self.unit = 1.0  # the minimum bet, in money
        if coach is not None:
            self.unit = coach.limits[0]
            limits = Limits.in_minimum_bets(*coach.limits)
        self.typed_ahead: str | None = None
        self.now = _Moment(Runner(kit, seats, seed, limits=limits, narrate=True), 0, [0.0] * self.game.seats)
        self.past: deque[_Moment] = deque(maxlen=STEPS_KEPT)
        self.has_human = None in seats
        self.round_name = self.game.rounds_are.removesuffix("s")
        self.paused = False
        self.listening = not self.has_human  # to a watcher
        self.lines_told = 0

    def run(self, rounds: int | None) -> None:
        say("Type an action, ? for a hint, b to step back, q to quit." if self.has_human else _WATCHING, "dim")
        while True:
            if self.now.rounds == 0 or self.now.runner.over:
                if self.now.rounds == rounds or not self._deal():
                    return
            elif not self._turn(self.now.runner):
                return
            self._catch_up()

    def _deal(self) -> bool:
        """Returns whether to go on."""
        stakes = {} if self.coach is None else self._take_bets(self.coach)
        if stakes is None:
            return False
        self.now.rounds += 1
        self.now.runner.begin(stakes, self.unit)
        shuffle = ", after a shuffle" if self.now.runner.round.fresh else ""
        say(f"\n{self.round_name.title()} {self.now.rounds}{shuffle}", "bold")
        self.lines_told = 0
        return True

    def _take_bets(self, coach: Coach) -> dict[int, float] | None:
        """By seat, in minimum bets. None to quit."""
        if self.hints:
            say("\n" + coach.before_round(self.now.runner.states[0]), "green")
        stakes = {}
        people = [seat for seat, bot in enumerate(self.seats) if bot is None]
        for seat in people:
            who = "Bet" if len(people) == 1 else f"Seat {seat + 1}, bet"
            bet = self._ask_bet(coach, who, last=self.unit * self.now.runner.bets[seat])
            if bet is None:
                return None
            stakes[seat] = bet / self.unit
        return stakes

    def _ask_bet(self, coach: Coach, who: str, last: float) -> float | None:
        """None to quit. Input from a script need give no bets: a word that is none waits for the next question."""
        low, high = coach.limits
        is_script = not sys.stdin.isatty()
        while self.typed_ahead is None:
            try:
                typed = input(f"{who} {low:g} to {high:g}, or Enter for {last:g} > ").strip()
            except EOFError:
                return last if is_script else None
            bet = amount_in(typed) if typed else last
            if bet is not None and low <= bet <= high:
                return bet
            if typed.lower() in (QUIT, "quit"):
                return None
            if typed in ("?", "hint"):
                say(coach.before_round(self.now.runner.states[0]), "green")
            elif bet is None and is_script:
                self.typed_ahead = typed
            else:
                say(f"Type a bet from {low:g} to {high:g}, ? or {QUIT}.")
        return last

    def _turn(self, runner: Runner) -> bool:
        """One decision, or a step back. Returns whether to go on."""
        human = self.seats[runner.round.mover] is None
        if self.hints:
            self._hint(runner)
        typed = self._ask(runner) if human else self._wait(runner)
        if typed == QUIT:
            return False
        if typed == BACK:
            self._step_back()
            return True
        if human or not self.has_human:
            self.past.append(_Moment(runner.copy(), self.now.rounds, list(self.now.banks)))
        runner.act(self.game.actions.index(typed) if human else runner.choice())
        return True

    def _ask(self, runner: Runner) -> str:
        """An action's name, BACK or QUIT."""
        names = [self.game.actions[action] for action in self.game.legal_actions(runner.round.state)]
        keys = _keys_for(names)
        menu = ", ".join(name if key == name else f"{name} ({key})" for key, name in keys.items())
        meanings = keys | {name.lower(): name for name in names}
        meanings |= {"back": BACK, "quit": QUIT, BACK: BACK, QUIT: QUIT}
        say(runner.round.position(runner.choices.copy()), "cyan")
        while True:
            try:
                typed = self.typed_ahead or input(f"{menu} > ").strip()
            except EOFError:
                return QUIT
            self.typed_ahead = None
            if typed.lower() in meanings:
                return meanings[typed.lower()]
            if typed in ("?", "hint"):
                self._hint(runner)
            else:
                say(f"Type {either([*names, '?', BACK, QUIT])}.")

    def _wait(self, runner: Runner) -> str:
        """Before a bot's move: wait out the delay, or obey what the watcher types."""
        while self.listening and (self.paused or _typed_within(self.delay)):
            line = sys.stdin.readline()
            typed = line.strip().lower()[:1]
            if not line:  # the input has ended
                self.listening = False
                self.paused = False
            elif typed == "?":
                self._hint(runner)
            elif typed in (BACK, NEXT, QUIT):
                self.paused = True
                return typed
            else:
                self.paused = not self.paused
                say(f"Paused. {_WATCHING}" if self.paused else "Playing on.", "dim")
        if not self.listening:
            time.sleep(self.delay)
        return NEXT

    def _hint(self, runner: Runner) -> None:
        values = hint(self.kit, runner.round.state)
        say("Hint: " + ", ".join(f"{name} {value:+.3f}" for name, value in values.items()), "green")
        if self.coach is not None:
            say(self.coach.in_round(runner.round.state), "green")

    def _step_back(self) -> None:
        if not self.past:
            say("There is nothing to step back to.")
            return
        self.now = self.past.pop()
        self.lines_told = 0
        say(f"\nBack in {self.round_name} {self.now.rounds}", "bold")

    def _catch_up(self) -> None:
        runner = self.now.runner
        for line in runner.round.log[self.lines_told :]:
            say(line)
        self.lines_told = len(runner.round.log)
        if runner.over:
            money = [self.unit * won for won in runner.winnings()]
            self.now.banks = [bank + won for bank, won in zip(self.now.banks, money, strict=True)]
            names = [seat.name if seat else "you" for seat in self.seats]
            banks = ", ".join(f"{name} {bank:+g}" for name, bank in zip(names, self.now.banks, strict=True))
            say(f"So far: {banks}", "dim")


def _keys_for(names: list[str]) -> dict[str, str]:
    """A letter for each action if that tells them all apart, and else their whole names."""
    by_letter = {_KEYS.get(name, name[0]): name for name in names if name[0] not in (BACK, QUIT)}
    return by_letter if len(by_letter) == len(names) else {name: name for name in names}


def _typed_within(seconds: float) -> bool:
    if sys.platform == "win32":
        import msvcrt

        time.sleep(seconds)
        return msvcrt.kbhit()
    ready, _, _ = select.select([sys.stdin], [], [], seconds)
    return bool(ready)
