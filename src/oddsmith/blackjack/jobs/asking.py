"""`ask`: another question for a finished count. Nothing slow is imported, unless a report is wanted."""

import os
from typing import NamedTuple

from oddsmith.blackjack.count_results import AskedCount, CountResult
from oddsmith.blackjack.count_specs import BetSpec, Outputs, Sizing, is_none, parse_chip, parse_wong
from oddsmith.blackjack.counting.stakes import limits_of
from oddsmith.blackjack.jobs.answering import answer
from oddsmith.blackjack.saved_counts import SavedCount, load_count, save_count
from oddsmith.blackjack.specs import Bets, Ramp
from oddsmith.core import progress
from oddsmith.core.errors import InputError, quoted
from oddsmith.core.parsing import parse_range
from oddsmith.workbench.specs import Number


class Changes(NamedTuple):
    """As they were typed. What is None stays as it was last asked."""

    bets: Bets | None
    ramp: Ramp | None
    chip: Number | None
    wong: int | str | None
    kelly: Number | None
    max_risk: Number | None
    spread: Number | None


def ask(count: object, changes: Changes, risk: dict[str, Number | None], outputs: Outputs) -> AskedCount:
    earlier = _saved_count(count)
    outputs.check_saved()
    out, save = outputs
    asked = SavedCount(earlier.simulated, _changed(earlier.bets, changes), earlier.risk.changed(risk))
    result = answer(asked, AskedCount)
    if out.path is not None:
        from oddsmith.blackjack.reports.counting import save_count_report  # plots are slow to import

        name = count if isinstance(count, str | os.PathLike) else "FILE"
        save_count_report(result, ["ask", name], changes._asdict() | risk, out)
    if save.path is not None:
        save_count(save.path, asked)
        result.saved = save.name
    return result


def _saved_count(count: object) -> SavedCount:
    if isinstance(count, CountResult):
        return count.as_saved
    if isinstance(count, str | os.PathLike):
        return load_count(count)
    raise InputError(f"Cannot ask {quoted(count)}. Give what `count` returned, or the file that it saved.")


def _changed(bets: BetSpec, changes: Changes) -> BetSpec:
    """An option that shapes a ramp replaces one that was given, whose limits then stand."""
    shaping = (changes.bets, changes.chip, changes.kelly, changes.max_risk, changes.spread)
    is_reshaped = changes.ramp is None and any(option is not None for option in shaping)
    if bets.ramp is not None and (is_reshaped or is_none(changes.ramp)):
        bets = bets._replace(ramp=None, limits=bets.limits or limits_of(bets.ramp))

    if changes.bets is not None:
        bets = bets._replace(limits=parse_range(changes.bets, "bets"))
    if changes.ramp is not None and not is_none(changes.ramp):
        bets = _with_ramp(bets, changes.ramp)
    if changes.chip is not None:
        bets = bets._replace(chip=None if is_none(changes.chip) else parse_chip(changes.chip))
    wong = bets.wong if changes.wong is None else parse_wong(changes.wong)
    if wong != bets.wong:
        if bets.leave is not None:
            progress.note("--leave was simulated with another --wong, so here it sits and leaves at one count.")
        bets = bets._replace(wong=wong, leave=None)
    return bets._replace(sizing=bets.sizing.changed(changes.kelly, changes.max_risk, changes.spread))


def _with_ramp(bets: BetSpec, typed: Ramp) -> BetSpec:
    """In place of all that Oddsmith was to choose."""
    from oddsmith.blackjack.counting.betting import parse_ramp_and_limits  # it brings in the readers of tables

    ramp, _ = parse_ramp_and_limits(typed, bets.limits)
    return bets._replace(ramp=ramp, sizing=Sizing(), wong=None if bets.wong == "best" else bets.wong)
