"""Each drill is answered from what it shows, by published charts and tags or by plain arithmetic."""

import csv
import math

import pytest

import oddsmith
from oddsmith.blackjack.exact.solver import solver_for
from oddsmith.blackjack.web.practice.hands import chart_questions
from oddsmith.blackjack.web.practice.models import PracticeIn
from oddsmith.blackjack.web.practice.sittings import Sitting
from tests.support import DATA, load_game, random_variant
from tests.web.serving import in_process, post, refusal

CASINO = "6D H17 DAS LS"
PLAYS = {"H": "hit", "S": "stand", "D": "double", "P": "split", "R": "surrender"}
HI_LO = dict.fromkeys("23456", 1) | dict.fromkeys("TJQKA", -1)


@pytest.fixture
def api(tmp_path):
    """With no earlier mistakes to bring back."""
    with in_process(tmp_path) as client:
        yield client


def sit(api, answer, **request):
    """Every state of a sitting in which `answer(question)` gives the answers."""
    states = [post(api, "practice", **{"game": CASINO, "seed": 1} | request)]
    path = f"practice/{states[0]['record']['id']}/answers"
    while question := states[-1]["question"]:
        states.append(post(api, path, number=states[-1]["number"], answer=str(answer(question))))
    return states


def label(card):
    return "T" if card in "TJQK" else card


def row_of(cards, may_split):
    low = sum(1 if card == "A" else 10 if label(card) == "T" else int(card) for card in cards)
    if may_split:
        return f"pair {label(cards[0])}"
    return f"soft {low + 10}" if "A" in cards and low <= 11 else f"hard {low}"


def by_the_published_chart(question):
    with (DATA / "reference" / "charts" / "6d_h17_das_ls.csv").open() as file:
        header, *rows = csv.reader(file)
    chart = {row[0]: dict(zip(header[1:], row[1:], strict=True)) for row in rows}
    table, choices = question["table"], question["choices"]
    code = chart[row_of(table["hands"][0][0]["cards"], "split" in choices)][label(table["dealer"]["cards"][0])]
    return next(PLAYS[letter] for letter in code.upper() if PLAYS[letter] in choices)


def tags_of(hand, sevens=0):
    """`sevens` is the tag of a red one."""
    red_sevens = sum(card == "7" and suit in "♥♦" for card, suit in zip(hand["cards"], hand["drawn_as"], strict=True))
    return sum(HI_LO.get(card, 0) for card in hand["cards"]) + sevens * red_sevens


def test_the_published_chart_answers_the_flash_cards(api):
    """But for one cell: where 16 cannot surrender to a ten, it has mostly been hit, and standing is then better."""
    for seed in range(5):
        end = sit(api, by_the_published_chart, seed=seed)[-1]
        assert end["record"]["answered"] == 20 and end["record"]["is_over"]
        assert {slip["item"] for slip in end["slips"]} <= {"hard 16 against T (stand, hit)"}


def test_an_error_costs_what_a_chart_with_it_would():
    """With no splits, this cell is asked about in only one way."""
    sitting = Sitting(PracticeIn(game="6D SP1", bet=25, rounds_per_hour=80))
    chart = oddsmith.solve("6D SP1").chart.copy()
    chart["hard 11"]["6"] = "H"
    question = sitting.drill.question("hard 11 against 6 (stand, hit, double)", [], sitting.stream(0, 0))
    assert question.mark("hit").cost == pytest.approx(25 * 80 * oddsmith.grade("6D SP1", chart).chart_regret)


def test_the_costliest_mistake_comes_back_until_it_is_mended(api):
    first = sit(api, lambda question: "stand")
    costs = {}
    for state in first[1:]:
        if not state["last"]["is_right"]:
            costs[state["last"]["item"]] = state["last"]["cost"]
    costliest, second, *_ = sorted(costs, key=costs.get, reverse=True)
    assert sum(state["last"]["item"] == costliest for state in first[1:]) > 1

    items = [state["last"]["item"] for state in sit(api, by_the_published_chart, seed=2)[1:]]
    assert items[0] == items[3] == costliest and items[6] == second and costliest not in items[4:]
    newest, older = api.get("library").json()["sittings"]
    assert newest["right"] > older["right"] and newest["cost"] < older["cost"] / 10


@pytest.mark.parametrize("rules", ["spanish21 REDOUBLE3", "freebet", "1D ES RANK", "INF", random_variant(3, "2D")])
def test_a_flash_card_shows_a_hand_of_its_row(rules):
    game = load_game(rules)
    rng = Sitting(PracticeIn()).stream(0, 0)
    questions = chart_questions(solver_for(game))
    assert len({asked.name(game) for asked in questions}) == len(questions) > 200
    for asked in questions:
        hand = asked.dealt(game, 1, rng).hands[0][0]
        assert "bonus" in asked.row or asked.row.endswith(row_of(hand.cards, "pair" in asked.row))
        assert hand.doubled == ("doubled" in asked.row) and asked.cards <= len(hand.cards)


@pytest.mark.parametrize("system, start, sevens", [("hi-lo", 0, 0), ("red 7", -12, 1)])
def test_a_run_of_cards_is_counted_as_it_is_shown(system, start, sevens, api):
    states = sit(
        api, lambda question: start + tags_of(question["run"], sevens), drill="running", system=system, cards=52
    )
    assert states[-1]["record"]["right"] == 5 and len(states[0]["question"]["run"]["cards"]) == 52


def test_a_true_count_may_be_judged_by_eye(api):
    def by_half_decks(question, error=0):
        tray = question["tray"]
        decks = round(2 * (tray["shoe"] - tray["discarded"]) / 52) / 2
        return math.floor(int(question["facts"]["Running count"]) / decks) + error

    assert sit(api, by_half_decks, drill="true")[-1]["record"]["right"] == 10
    records = [sit(api, lambda one, by=by: by_half_decks(one, by), drill="true")[-1]["record"] for by in (3, 5, -3)]
    assert [record["right"] for record in records] == [0, 0, 0]
    assert records[1]["cost"] > records[0]["cost"] > 0 < records[2]["cost"]
    assert refusal(api, "practice", drill="true", system="KO")["field"] == "system"


def test_the_price_of_a_wrong_count_is_what_simulation_finds():
    """The ramp is bet two counts late, with no indices, so only the bets differ."""
    game, ramp = "2D S17 DAS 75%", {1: 10, 2: 50, 3: 100, 4: 150}
    typed = ",".join(f"{count}:{bet}" for count, bet in ramp.items())
    prices = Sitting(PracticeIn(game=game, drill="true", indices=0, ramp=typed)).drill.prices
    right = oddsmith.count(game, indices="none", ramp=ramp, n="30M", seed=1)
    late = oddsmith.ask(right, ramp={count + 2: bet for count, bet in ramp.items()})
    bankroll = right.sd_per_round**2 / right.win_per_round
    worths = [100 * (one.win_per_round - one.sd_per_round**2 / (2 * bankroll)) for one in (right, late)]
    assert prices.of_count_used(0) == 0
    assert prices.of_count_used(-2) == pytest.approx(worths[0] - worths[1], rel=0.35)


def test_the_index_quiz_agrees_with_advise(api):
    def by_advise(question):
        table = question["table"]
        if "insure" in question["choices"]:
            return "insure" if int(question["facts"]["True count"]) >= 3 else "decline"
        cards, up = table["hands"][0][0]["cards"], table["dealer"]["cards"][0]
        count = int(question["facts"]["True count"])
        return oddsmith.advise(
            CASINO, cards=cards, up=up, true_count=count, player="counter:indices=6,bets=10-150"
        ).best

    assert sit(api, by_advise, drill="indices", indices=6)[-1]["record"]["right"] == 20
    wrong = sit(api, lambda question: question["choices"][0], drill="indices", indices=6)[-1]
    assert 0 < wrong["record"]["right"] < 20 and wrong["record"]["cost"] > 0


class Watcher:
    """Keeps the count of the cards on the table, as a person must."""

    def __init__(self, start, sevens):
        self.before, self.sevens = start, sevens
        self.cards_before = 0

    def __call__(self, question):
        table = question["table"]
        hands = [table["dealer"], *(hand for seat in table["hands"] for hand in seat)]
        running = self.before + sum(tags_of(hand, self.sevens) for hand in hands)
        seen = self.cards_before + sum(len(hand["cards"]) for hand in hands)
        assert question["tray"]["discarded"] == seen
        if "bet" in question["prompt"]:
            self.before, self.cards_before = running, seen
            return "50" if running >= 1 else question["choices"][0]
        return question["choices"][0] if question["choices"] else running


@pytest.mark.parametrize("ramp", ["0:10,1:50", "0:0,1:50"])
def test_a_whole_shoe_checks_bets_plays_and_the_count(ramp, api):
    plays = []
    for seed in range(4):
        states = sit(
            api, Watcher(-4, sevens=1), game="2D", drill="shoe", system="red 7", ramp=ramp, others=2, seed=seed
        )
        verdicts = [state["last"] for state in states[1:]]
        counted = [one for one in verdicts if one["item"].startswith("the ")]
        assert all(one["is_right"] for one in counted) and verdicts[-1]["item"] == "the running count"
        assert states[-2]["question"]["tray"]["discarded"] >= 78
        plays += [one for one in verdicts if one not in counted]
    assert any(one["is_right"] for one in plays) and any(one["cost"] > 0 for one in plays)


def test_a_sitting_hides_its_seed_and_takes_each_answer_once(api):
    state = post(api, "practice", drill="shoe", seed=424_242)
    path = f"practice/{state['record']['id']}"
    dealt = post(api, f"{path}/answers", number=0, answer="150")
    assert "424242" not in str(dealt) + api.get("library").text
    assert dealt["question"]["table"]["face_down"] and len(dealt["question"]["table"]["dealer"]["cards"]) == 1
    assert dealt["question"]["table"]["bets"] == [10, 150] and dealt["last"]["cost"] > 0
    assert post(api, f"{path}/answers", number=0, answer="10") == dealt
    assert "is no answer here" in refusal(api, f"{path}/answers", number=1, answer="fold")["detail"]
    api.delete(path)
    assert api.get(path).status_code == 404
