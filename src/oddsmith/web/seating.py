"""From a request for a table to a session, with its game loaded and its players seated."""

import secrets
from contextlib import nullcontext
from pathlib import Path
from typing import NamedTuple

from oddsmith.core.bot import Bot
from oddsmith.core.errors import InputError, quoted
from oddsmith.core.parsing import parse_reference
from oddsmith.core.storage.files import unsealed
from oddsmith.core.storage.records import Json
from oddsmith.web.inputs import as_recorded, kit_of
from oddsmith.web.jobs import Jobs
from oddsmith.web.messages import about_field
from oddsmith.web.models import SEED_BITS, TableIn
from oddsmith.web.own import Own
from oddsmith.workbench.kit import Kit
from oddsmith.workbench.players.lookup import player_named
from oddsmith.workbench.sessions.tree import Session

MAX_EFFORT = 100_000  # of a player's move
REHEARSAL_MOVES = 60


class Seated(NamedTuple):
    session: Session
    request: Json  # that deals the same cards again
    notes: list[str]  # of players that could not be seated


class Seating:
    def __init__(self, own: Own, jobs: Jobs) -> None:
        self.own = own
        self.jobs = jobs

    def seat(self, given: TableIn, lenient: bool = False) -> Seated:
        """If it is `lenient`, a player that cannot be seated leaves its seat to a person."""
        kit = self._kit(given, lenient)
        with about_field("players"):
            kit = kit.with_seats(len(given.players))
        bots: dict[str, Bot | None] = {}
        notes = []
        for name in dict.fromkeys(given.players):
            try:
                with about_field(f"players {given.players.index(name)}"):
                    bots[name] = self._bot(name, kit)
            except InputError:
                if not lenient:
                    raise
                bots[name] = None
                notes.append(f"This server cannot seat the player {quoted(name)}, so you make its moves.")

        seed = secrets.randbits(SEED_BITS) if given.seed is None else given.seed
        session = Session(kit, [bots[name] for name in given.players], seed)
        _rehearse(session)
        if kit.judge is not None:
            kit.judge.appraiser()  # now, so that no move waits for it
        request = given.model_dump() if given.game in self.own.games else as_recorded(given)
        return Seated(session, request | {"seed": seed}, notes)

    def _kit(self, given: TableIn, was_kept: bool) -> Kit:
        if given.game in self.own.games:
            return self.own.games[given.game]
        if was_kept and parse_reference(given.game):
            raise InputError(
                f"This is a game of {quoted(given.game)}. Give that to `oddsmith serve`, and open it again."
            )
        return kit_of(given)

    def _bot(self, name: str, kit: Kit) -> Bot | None:
        if name.strip().lower() == "human":
            return None
        trusted: str | Path | None = self.own.players.get(name) or self.jobs.player_file(name)
        with unsealed() if trusted else nullcontext():
            bot = player_named(str(trusted or name), kit)
        if bot.effort > MAX_EFFORT or bot.spots > 1:
            raise InputError(f"Here a player has one seat and up to {MAX_EFFORT:,} simulations. Lower its settings.")
        return bot


def _rehearse(session: Session) -> None:
    """Let each player move once in a game apart, so that no real move waits for its code to load."""
    waiting = {seat for seat, bot in enumerate(session.bots) if bot and not bot.is_users}
    stand_in = player_named("random", session.kit)
    bots = [bot if seat in waiting else stand_in for seat, bot in enumerate(session.bots)]
    apart = Session(session.kit, bots, seed=0)
    node = apart.nodes[0]
    while waiting and node.number + 1 < REHEARSAL_MOVES and apart.legal(node):
        node = apart.play(node, None)
        waiting -= {node.seat}
