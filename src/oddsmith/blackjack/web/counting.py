"""The web app's counting job, and the routes that ask a finished one about any bets."""

from dataclasses import asdict
from pathlib import Path

from fastapi import APIRouter, Request, Response

from oddsmith.blackjack.count_results import CountResult
from oddsmith.blackjack.count_specs import BetSpec, Outputs, RiskSpec, Sizing, parse_wong
from oddsmith.blackjack.counting.betting import parse_ramp_and_limits
from oddsmith.blackjack.counting.stakes import check_bankroll
from oddsmith.blackjack.jobs.answering import answer
from oddsmith.blackjack.jobs.counting import count
from oddsmith.blackjack.players.plans import CounterSettings, counting_game
from oddsmith.blackjack.reports import count_tables
from oddsmith.blackjack.reports.card import card_svg
from oddsmith.blackjack.saved_counts import SavedCount, load_count
from oddsmith.blackjack.web.models import AskIn, AskOut, CardOut, CountIn
from oddsmith.core.errors import InputError
from oddsmith.core.parsing import parse_amount, parse_range
from oddsmith.core.rng import choose_seed
from oddsmith.core.storage.files import sealed
from oddsmith.core.storage.records import Json
from oddsmith.web.inputs import JobId, costly, game_of, kit_of
from oddsmith.web.messages import about_field, hearing_notes, reworded
from oddsmith.web.models import TextTable
from oddsmith.web.view import JobKind
from oddsmith.workbench.results.base import with_deck
from oddsmith.workbench.specs import Output, RunSpec

SAVED = "count.json"

router = APIRouter(prefix="/api/jobs/{job}", tags=["counting"])
_A_PDF: Json = {"content": {"application/pdf": {}}}


def _begin(given: CountIn) -> Json:
    game = counting_game(kit_of(given).game)
    given.seed = choose_seed(given.seed)
    system = given.system if given.tags is None else "Your tags"
    return {"title": f"{system} on {with_deck(game.name, game.shoe.name)}"}


def _count(given: CountIn, folder: Path) -> Json:
    counter = CounterSettings.parse("count", given.model_dump(include=set(CounterSettings.model_fields)))
    risk = RiskSpec(bankroll=parse_amount(given.bankroll, "bankroll"))
    outputs = Outputs(saved=Output(folder / SAVED, force=True))
    result = count(game_of(given), counter, Sizing(), risk, given.n, outputs, RunSpec(given.seed, threads=1))
    tables = (
        count_tables.summary_table(result),
        count_tables.ramp_table(result),
        count_tables.indices_table(result.indices),
    )
    return {
        "verdict": f"{count_tables.verdict(result)} {_sample(result)} {count_tables.how_it_counts(result)}",
        "tables": [asdict(table) for table in tables],
        "by_count": [(at.count, at.advantage) for at in result.by_count if not at.rare],
    }


COUNTING = JobKind("count", "Start a run that simulates a card counter.", CountIn, _begin, _count)


@router.post("/ask")
def ask(job: JobId, given: AskIn, request: Request) -> AskOut:
    """Say what a finished count wins and risks with these bets. No round is played again."""
    with hearing_notes() as notes:
        result = _answer(job, given, request)
    return AskOut(
        verdict=reworded(count_tables.verdict(result)),
        warning=result.warning and reworded(result.warning),
        notes=notes,
        sample=_sample(result),
        how_to_count=count_tables.how_it_counts(result),
        win_per_hour=result.win_per_hour,
        win_ci95=result.ci95 * result.rounds_per_hour,
        sd_per_hour=result.sd_per_hour,
        risk_of_ruin=result.risk_of_ruin,
        risk_of_ruin_range=result.risk_of_ruin_range,
        bankroll_for_risk=result.bankroll_for_risk,
        ramp=",".join(f"{at}:{bet:.12g}" for at, bet in result.ramp.items()),
        summary=TextTable.of(count_tables.summary_table(result)),
        tags=TextTable.of(count_tables.tags_table(result.tags)),
        bets=TextTable.of(count_tables.ramp_table(result)),
        indices=TextTable.of(count_tables.indices_table(result.indices)),
    )


@router.post("/card")
def card(job: JobId, given: AskIn, request: Request) -> CardOut:
    """Draw the counter's card for these bets: all that must be learnt, on one page."""
    with costly():
        return CardOut(svg=card_svg(_answer(job, given, request)))


@router.post("/card.pdf", response_class=Response, responses={200: _A_PDF})
def card_to_download(job: JobId, given: AskIn, request: Request) -> Response:
    """Download the counter's card for these bets as a PDF."""
    import vl_convert  # slow to import

    return Response(vl_convert.svg_to_pdf(card(job, given, request).svg), media_type="application/pdf")


def _sample(result: CountResult) -> str:
    return f"From {result.n:,} rounds with seed {result.seed}."


def _answer(job: str, given: AskIn, request: Request) -> CountResult:
    folder = request.app.state.jobs.find(job).folder
    if not (folder / SAVED).exists():
        raise InputError("That run holds no finished count. Wait for it, or start one.")
    with sealed(folder):
        simulated = load_count(folder / SAVED).simulated
    bets = _bets(given)
    return answer(SavedCount(simulated, bets, _risk(given, bets)), CountResult)


def _bets(given: AskIn) -> BetSpec:
    with about_field("bets"):
        limits = parse_range(given.bets, "table limits")
    with about_field("wong"):
        wong = parse_wong(given.wong or "none")
    if given.sizing == "ramp":
        with about_field("ramp"):
            ramp, _ = parse_ramp_and_limits(given.ramp, limits)
        return BetSpec(limits, ramp=ramp, wong=wong)

    with about_field("spread"):
        sizing = Sizing().changed(kelly=None, max_risk=None, spread=given.spread or None)
    if given.sizing == "kelly":
        with about_field("kelly"):
            sizing = sizing.changed(kelly=given.kelly, max_risk=None, spread=None)
    if given.sizing == "risk":
        with about_field("risk"):
            sizing = sizing.changed(kelly=None, max_risk=given.risk, spread=None)
    return BetSpec(limits, wong=wong, sizing=sizing)


def _risk(given: AskIn, bets: BetSpec) -> RiskSpec:
    with about_field("risk"):
        risk = RiskSpec(rounds_per_hour=given.rounds_per_hour).changed({"risk": given.risk})
    least_bet = bets.stakes().low
    with about_field("bankroll"):
        bankroll = parse_amount(given.bankroll, "bankroll")
        check_bankroll(bankroll, least_bet)
    return risk._replace(bankroll=bankroll)
