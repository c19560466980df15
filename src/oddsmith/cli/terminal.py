"""`play`: a table in the terminal, to play at or to watch."""

import select
import sys
import time
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass

from oddsmith.cli.views import say
from oddsmith.core.bot import Bot
from oddsmith.core.errors import either
from oddsmith.core.protocol import Game
from oddsmith.core.rng import choose_seed
from oddsmith.workbench.loading import load_game
from oddsmith.workbench.players.lookup import load_player
from oddsmith.workbench.runner import USUAL_LIMITS, Table
from oddsmith.workbench.sessions.hints import hint

STEPS_KEPT = 500
UNATTENDED_ROUNDS = 10
_KEYS = {"split": "p", "surrender": "r", "decline": "n"}


def open_table(
    game: str,
    players: list[str],
    rounds: int | None,
    hints: bool,
    delay: float | None,
    deck: str | None,
    shoe: str | None,
    seen: str | None,
    seed: int | None,
) -> None:
    seed = choose_seed(seed)
    table = load_game(game, deck, shoe, seen, seed)
    players = players or ["human", *["expert" if table.family == "lasvegas" else "mcts"] * (table.seats - 1)]
    table = table.with_seats(len(players))
    seats = [None if player.lower() == "human" else load_player(player, table) for player in players]
    if not sys.stdin.isatty() and None not in seats:  # nobody is there to stop it
        rounds = rounds or UNATTENDED_ROUNDS
    say(f"{table.name}, seed {seed}", "bold")
    Terminal(table, seats, seed, hints, 0.8 * sys.stdout.isatty() if delay is None else delay).run(rounds)


@dataclass
class _Moment:
    table: Table
    rounds: int
    banks: list[float]


class Terminal:
    def __init__(self, game: Game, seats: Sequence[Bot | None], seed: int, hints: bool, delay: float) -> None:
        self.game, self.seats, self.hints, self.delay = game, seats, hints, delay
        limits = None if game.contest else USUAL_LIMITS
        self.now = _Moment(Table(game, seats, seed, limits=limits, narrate=True), 0, [0.0] * game.seats)
        self.past: deque[_Moment] = deque(maxlen=STEPS_KEPT)
        self.has_human = None in seats
        self.round_name = game.rounds_are.removesuffix("s")
        self.paused, self.listening, self.told = False, not self.has_human, 0

    def run(self, rounds: int | None) -> None:
        say("Type an action, ? for a hint, b to step back, q to quit." if self.has_human else _WATCHING, "dim")
        while True:
            table = self.now.table
            if self.now.rounds == 0 or table.over:
                if self.now.rounds == rounds:
                    return
                self._deal()
            elif not self._turn(table):
                return
            self._catch_up()

    def _deal(self) -> None:
        self.now.rounds += 1
        self.now.table.begin()
        say(
            f"\n{self.round_name.title()} {self.now.rounds}{', after a shuffle' if self.now.table.round.fresh else ''}",
            "bold",
        )
        self.told = 0

    def _turn(self, table: Table) -> bool:
        """One decision, or a step back. Returns whether to go on."""
        human = self.seats[table.round.mover] is None
        if self.hints:
            self._hint(table)
        typed = self._ask(table) if human else self._wait(table)
        if typed == "b":
            self._step_back()
        elif typed != "q":
            if human or not self.has_human:
                self.past.append(_Moment(table.copy(), self.now.rounds, list(self.now.banks)))
            table.act(self.game.actions.index(typed) if human else table.choice())
        return typed != "q"

    def _ask(self, table: Table) -> str:
        names = [self.game.actions[action] for action in self.game.legal_actions(table.round.state)]
        keys = {_KEYS.get(name, name[0]): name for name in names if name[0] not in "bq"}
        keys = keys if len(keys) == len(names) else {name: name for name in names}
        menu = ", ".join(name if key == name else f"{name} ({key})" for key, name in keys.items())
        say(table.round.position(table.choices.copy()), "cyan")
        while True:
            try:
                typed = input(f"{menu} > ").strip()
            except EOFError:
                return "q"
            choices = {name.lower(): name for name in names} | {"back": "b", "quit": "q", "b": "b", "q": "q"}
            if choice := (keys | choices).get(typed.lower()):
                return choice
            if typed in ("?", "hint"):
                self._hint(table)
            else:
                say(f"Type {either([*names, '?', 'b', 'q'])}.")

    def _wait(self, table: Table) -> str:
        """Before a player's move: wait out the delay, or obey what the watcher types."""
        while self.listening and (self.paused or _typed_within(self.delay)):
            line = sys.stdin.readline()
            typed = line.strip().lower()[:1]
            if not line:
                self.listening = self.paused = False
            elif typed == "?":
                self._hint(table)
            elif typed in ("b", "n", "q"):
                self.paused = True
                return typed
            else:
                self.paused = not self.paused
                say(f"Paused. {_WATCHING}" if self.paused else "Playing on.", "dim")
        if not self.listening:
            time.sleep(self.delay)
        return ""

    def _hint(self, table: Table) -> None:
        values = hint(self.game, table.round.state)
        say("Hint: " + ", ".join(f"{name} {value:+.3f}" for name, value in values.items()), "green")

    def _step_back(self) -> None:
        if not self.past:
            say("There is nothing to step back to.")
            return
        self.now, self.told = self.past.pop(), 0
        say(f"\nBack in {self.round_name} {self.now.rounds}", "bold")

    def _catch_up(self) -> None:
        table = self.now.table
        for line in table.round.log[self.told :]:
            say(line)
        self.told = len(table.round.log)
        if table.over:
            self.now.banks = [bank + won for bank, won in zip(self.now.banks, table.winnings(), strict=True)]
            names = [seat.name if seat else "you" for seat in self.seats]
            say("So far: " + ", ".join(f"{n} {bank:+g}" for n, bank in zip(names, self.now.banks, strict=True)), "dim")


_WATCHING = "Enter pauses or plays on; then n steps on, b steps back, ? hints and q quits."


def _typed_within(seconds: float) -> bool:
    if sys.platform == "win32":
        import msvcrt

        time.sleep(seconds)
        return msvcrt.kbhit()
    return bool(select.select([sys.stdin], [], [], seconds)[0])
