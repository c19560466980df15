"""The web app's counting job."""

from dataclasses import asdict
from pathlib import Path

from oddsmith.blackjack.count_specs import Outputs, RiskSpec, Sizing
from oddsmith.blackjack.jobs.counting import count
from oddsmith.blackjack.players.plans import CounterSettings, counting_game
from oddsmith.blackjack.reports import count_tables
from oddsmith.blackjack.web.models import CountIn
from oddsmith.core.parsing import parse_amount
from oddsmith.core.storage.records import Json
from oddsmith.web.inputs import game_of, kit_of
from oddsmith.web.view import JobKind
from oddsmith.workbench.specs import RunSpec


def _begin(given: CountIn) -> Json:
    return {"title": f"{given.system} on {counting_game(kit_of(given).game).name}"}


def _count(given: CountIn, folder: Path) -> Json:
    counter = CounterSettings.parse("count", given.model_dump(include=set(CounterSettings.model_fields)))
    risk = RiskSpec(bankroll=parse_amount(given.bankroll, "bankroll"))
    result = count(game_of(given), counter, Sizing(), risk, given.n, Outputs(), RunSpec(threads=1))
    tables = (
        count_tables.summary_table(result),
        count_tables.ramp_table(result),
        count_tables.indices_table(result.indices),
    )
    counting = count_tables.how_it_counts(result)
    return {
        "verdict": f"{count_tables.verdict(result)} From {result.n:,} rounds with seed {result.seed}. {counting}",
        "tables": [asdict(table) for table in tables],
        "by_count": [(at.count, at.advantage) for at in result.by_count if not at.rare],
    }


COUNTING = JobKind("count", "Start working out a counting game.", CountIn, _begin, _count)
