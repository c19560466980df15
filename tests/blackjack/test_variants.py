"""The casino variants: their names, single rounds worked out from the rules, their values, and the jobs on them."""

import json
import shutil

import gymnasium
import numpy as np
import pytest

import oddsmith
from oddsmith import InputError
from oddsmith.blackjack.rule_words import in_words
from oddsmith.blackjack.rulebook.hands import EMPTY
from oddsmith.blackjack.rules import Rules
from oddsmith.blackjack.shorthand import ALL_TOKENS, format_rules, parse_rules
from oddsmith.core.storage import saved
from oddsmith.gym import grade_policy
from oddsmith.workbench.loading import kit_for
from tests.support import DATA, agrees, cli, deck_file, load_game, load_method, random_variant, reference

PRESETS = ["spanish21", "freebet"]


@pytest.mark.parametrize(
    "typed, tokens",
    [
        ("Spanish 21", "spanish21"),
        ("spanish-21 8 decks, dealer stands on soft 17", "spanish21 8D S17"),
        ("Free Bet Blackjack", "freebet"),
        ("free_bet 6:5", "freebet 6:5"),
        ("5 card Charlie", "CHARLIE5"),
        ("six-card charlie 2D", "CHARLIE6 2D"),
        ("6D 7-card Charlie 75%", "CHARLIE7"),
        ("Charlie 5 8 decks", "CHARLIE5 8D"),
        ("five card trick", "CHARLIE5"),
        ("6CC", "CHARLIE6"),
        ("double down rescue", "RESCUE"),
        ("DD rescue", "RESCUE"),
        ("2D DDR", "2D RESCUE"),
        ("P22", "PUSH22"),
        ("dealer 22 pushes", "PUSH22"),
        ("Push 22", "PUSH22"),
        ("dealer wins ties", "TIESLOSE"),
        ("ties lose", "TIESLOSE"),
        ("player 21 always wins", "WIN21"),
        ("21 bonuses", "BONUS21"),
        ("re-double twice", "REDOUBLE3"),
        ("redouble 2", "REDOUBLE2"),
        ("free doubles and splits", "FREEDOUBLE FREESPLIT"),
        ("free double, free split", "FREEDOUBLE FREESPLIT"),
        ("spanish21 no double down rescue", "6D H17 DAN RSA HSA LS WIN21 BONUS21"),
        ("freebet, no push 22", "H17 RSA FREEDOUBLE FREESPLIT"),
    ],
)
def test_spellings(typed, tokens):
    assert parse_rules(typed) == parse_rules(tokens)


@pytest.mark.parametrize(
    "typed, named",
    [
        ("Charlie", "CHARLIE4 to CHARLIE9"),
        ("Charlie 6 decks", "CHARLIE4 to CHARLIE9"),
        ("3 card charlie", "from 4 to 9"),
        ("CHARLIE5 CHARLIE6", "conflict"),
        ("RDA", "REDOUBLE2 or REDOUBLE3"),
        ("REDOUBLE4", "REDOUBLE2 or REDOUBLE3"),
        ("spanish21 freebet", "conflict"),
        ("6D Spanish deck", "--deck spanish"),
    ],
)
def test_what_cannot_be_known_is_refused(typed, named):
    with pytest.raises(InputError, match=named):
        parse_rules(typed)


def test_echoed_rules_parse_back_and_a_classic_game_keeps_its_name():
    for seed in range(200):
        rules = parse_rules(random_variant(seed))
        assert parse_rules(format_rules(rules)) == rules
    assert load_game("6D H17 NRESCUE").name == "6D H17 DOA DAS SP4 NRSA NS PEEK 3:2 INS 75%"


def test_spanish_21_brings_its_deck_unless_another_is_given():
    assert load_game("spanish21").shoe.size == 6 * 48
    assert load_game("spanish21", "default").shoe.size == 6 * 52


# The cards are in the order dealt: the player, the up card, the player, the hole card, and the draws.
ROUNDS = [
    ("CHARLIE4", "2 T 3 T 4 5", "hit hit", 1),
    ("CHARLIE4", "2 T 3 T 9 9", "hit hit", -1),
    ("CHARLIE4 DAN", "2 T 3 T 4 5", "hit double", 2),
    ("CHARLIE4 NOPEEK", "2 T 3 A 4 5", "hit hit", -1),
    ("CHARLIE4 ENHC", "2 T 3 4 5 A", "hit hit", -1),
    ("CHARLIE4 PUSH22", "2 6 2 T 2 3 4 9 6", "split hit hit stand", 1),
    ("CHARLIE5 BONUS21", "2 T 3 T 4 5 7", "hit hit hit", 1.5),
    ("PUSH22", "T 6 T T 6", "stand", 0),
    ("PUSH22", "T 6 T T 7", "stand", 1),
    ("PUSH22", "T 6 5 T 6 6", "hit", 0),
    ("PUSH22", "8 6 8 T T T T 6", "split hit stand", -1),
    ("PUSH22 WIN21", "8 6 8 T 3 T T 6", "split hit stand", 1),
    ("PUSH22 TIESLOSE", "T 6 T T 6", "stand", 0),
    ("TIESLOSE", "T T 9 9", "stand", -1),
    ("TIESLOSE", "A T T A", "", -1),
    ("WIN21", "A T T A", "", 1.5),
    ("WIN21 TIESLOSE", "A T T A", "", 1.5),
    ("WIN21 NOPEEK", "5 T 6 A T", "double", 2),
    ("WIN21 OBO", "5 T 6 T A", "double", 2),
    ("BONUS21", "2 T 3 T 4 5 7", "hit hit hit", 1.5),
    ("BONUS21", "2 T 3 T 4 5 2 5", "hit hit hit hit", 2),
    ("BONUS21", "2 T 3 T 4 2 2 3 5", "hit hit hit hit hit", 3),
    ("BONUS21", "2 T 3 T 2 2 2 2 3 5", "hit hit hit hit hit hit", 3),
    ("BONUS21 DAN", "2 T 3 T 4 5 7", "hit hit double", 2),
    ("BONUS21", "2 T 3 5 4 5 7 6", "hit hit hit", 0),
    ("BONUS21", "8h T 6s T 7s", "hit", 1.5),
    ("BONUS21", "8 T 6 T 7", "hit", 1.5),
    ("BONUS21", "7d T 7d T 7d", "hit", 2),
    ("BONUS21", "7♠ T 8♠ T 6♠", "hit", 3),
    ("BONUS21", "6s T 7s T 8s", "double", 2),
    ("BONUS21", "7h T 7s T 6h 8h 8s 6s", "split hit hit", 5),
    ("BONUS21", "9 T 5 T 7", "hit", 1),
    ("RESCUE", "5 T 6 T 2", "double surrender", -1),
    ("RESCUE", "5 T 6 T 2", "double stand", -2),
    ("RESCUE ES NOPEEK", "5 T 6 A 2", "double rescue", -2),
    ("RESCUE OBO", "5 T 6 2 A", "double rescue", -1),
    ("RESCUE FREEDOUBLE", "5 T 6 T 2", "double rescue", -0.5),
    ("RESCUE REDOUBLE2", "2 T 3 T 4 5", "double double rescue", -2),
    ("REDOUBLE3", "2 T 3 9 4 2 9", "double redouble double", 8),
    ("REDOUBLE2 FREEDOUBLE", "4 T 5 9 2 9", "double double", 4),
    ("REDOUBLE2 FREEDOUBLE", "4 T 5 9 2 2", "double double", -3),
    ("FREEDOUBLE", "5 T 6 T 2", "double", -1),
    ("FREEDOUBLE", "5 T 6 9 9", "double", 2),
    ("FREEDOUBLE", "5 T 3 T 2", "double", -2),
    ("FREEDOUBLE DAN", "5 T 3 T 2 2", "hit double", -2),
    ("FREESPLIT", "8 T 8 T 9 9", "split stand stand", -1),
    ("FREESPLIT", "8 T 8 7 T T", "split stand stand", 2),
    ("FREESPLIT", "T T K T 7 7", "split stand stand", -2),
    ("FREESPLIT", "8 T 8 T 8 9 9 9", "split split stand stand stand", -1),
    ("FREESPLIT", "8 T 8 T 9 4 2", "split stand double", -2),
    ("FREESPLIT FREEDOUBLE", "8 T 8 T 9 3 2", "split stand double", -1),
    ("FREESPLIT FREEDOUBLE", "8 T 8 7 9 3 T", "split stand double", 2),
]


@pytest.mark.parametrize("rules, cards, actions, net", ROUNDS)
def test_rounds(rules, cards, actions, net):
    assert oddsmith.replay(rules, cards=cards, actions=actions).net == net


@pytest.mark.parametrize(
    "rules, cards, actions, named",
    [
        ("REDOUBLE2", "2 T 3 T 4 5", "double hit", "Cannot hit"),
        ("REDOUBLE2 RESCUE", "2 T 3 T 4 2 2", "double double double", "Cannot double"),
        ("FREEDOUBLE D10", "4 T 5 T 9", "double", "Cannot double"),
        ("RESCUE", "5 T 6 T T", "double surrender", "round was over"),
        ("2D BONUS21", "7s T 7s T 7s", "hit", "three sevens of one suit"),
    ],
)
def test_rounds_that_the_rules_forbid(rules, cards, actions, named):
    with pytest.raises(InputError, match=named):
        oddsmith.replay(rules, cards=cards, actions=actions)


@pytest.mark.parametrize("row", reference("variant_ev"), ids=lambda row: row["rules"])
def test_reference_values(row):
    assert oddsmith.solve(row["rules"], deck=row["deck"]).ev == pytest.approx(float(row["ev"]), abs=1e-9, rel=0)


@pytest.mark.parametrize(
    "game, published, by_recursion",
    [
        ("spanish21", 0.78, 0.778),
        ("spanish21 S17", 0.37, 0.365),
        ("spanish21 REDOUBLE3", 0.42, 0.418),
        ("freebet", 1.0, 1.014),
    ],
)
def test_house_edges_and_the_best_chart(game, published, by_recursion):
    best = oddsmith.solve(game)
    assert -100 * best.ev == pytest.approx(by_recursion, abs=0.01)
    assert -100 * best.ev == pytest.approx(published, abs=0.02)
    assert 0 <= best.ev - best.chart_ev < 0.0003


def test_advice_on_doubled_and_free_hands():
    """Each follows from the same cards with a plain bet. A free hand loses nothing, and so gains a loss's chance."""
    plain = oddsmith.advise("INF", cards="5 6 3", up="9").values["stand"]
    doubled = oddsmith.advise("INF RESCUE", cards="5 6 3", up="9", doubled=1)
    assert doubled.values == pytest.approx({"stand": 2 * plain, "surrender": -1})
    assert doubled.best == "surrender"

    plain = oddsmith.advise("INF", cards="8 7", up="9").values["stand"]
    free = oddsmith.advise("INF FREESPLIT", cards="8 7", up="9", free=True)
    assert free.values["stand"] == pytest.approx((1 + plain) / 2)
    assert oddsmith.advise("freebet", cards="8 9", up="A", free=True).best == "hit"
    assert oddsmith.advise("freebet", cards="8 9", up="A").best == "stand"


@pytest.mark.parametrize(
    "game, asked, named",
    [
        ("6D", {"cards": "5 6 3", "doubled": 1}, "no choice left"),
        ("spanish21", {"cards": "5 6", "doubled": 1}, "Each double draws a card"),
        ("spanish21", {"cards": "2 3 4 5", "doubled": 2}, "Cannot double"),
        ("freebet", {"cards": "T 7", "free": True}, "No pair of T"),
        ("6D", {"cards": "8 7", "free": True}, "No pair of 8"),
        ("CHARLIE4", {"cards": "2 2 2 2 2"}, "won with 4 cards"),
    ],
)
def test_advice_on_hands_that_cannot_be(game, asked, named):
    with pytest.raises(InputError, match=named):
        oddsmith.advise(game, up="9", **asked)


def test_each_rule_is_said_with_its_worth():
    told = json.loads(cli("rules", "6D H17 SP2 PUSH22", "--json").stdout)
    rows = {row["rule"]: row for row in told["rows"]}
    assert told["ev"] == pytest.approx(-0.075941098619, abs=1e-9)
    assert rows["PUSH22"]["worth"] == pytest.approx(oddsmith.solve("PUSH22").ev - oddsmith.solve("6D").ev)
    assert rows["PUSH22"]["worth_here"] == pytest.approx(told["ev"] - oddsmith.solve("6D H17 SP2").ev)
    assert "22 pushes" in rows["PUSH22"]["words"]
    assert [rule for rule, row in rows.items() if not row["usual"]] == ["H17", "SP2", "PUSH22"]


def test_a_deck_or_a_shoe_is_a_rule_too():
    deck, *_ = oddsmith.rules("SP2", deck="spanish").rows
    assert deck.worth_here == pytest.approx(-0.023443612821 - oddsmith.solve("SP2").ev)
    shoe, *_ = oddsmith.rules("6D", seen="5").rows
    assert "23 × 5" in shoe.words
    assert shoe.worth == pytest.approx(oddsmith.solve("6D", seen="5").ev - oddsmith.solve("6D").ev)


def test_every_token_has_its_words():
    for token in ALL_TOKENS:
        rules = parse_rules(token)
        said = [stated.token for stated in in_words(rules)]
        assert token in said or rules == Rules(), token


@pytest.mark.parametrize("game", PRESETS)
def test_q_learning_learns_it(game):
    early, later = (oddsmith.train(game, "q-learning", n=n, seed=1).to_dict() for n in (100_000, 10_000_000))
    assert later["chart_regret"] < min(0.003, early["chart_regret"] / 10)


@pytest.mark.parametrize("rules", ["BONUS21 WIN21 RESCUE", "FREEDOUBLE REDOUBLE2 CHARLIE4"])
def test_a_situation_holds_all_that_bears_on_the_odds(rules, tmp_path):
    """Else the best table would fall short of best play."""
    deck = deck_file(tmp_path, _3=(3, 1), _6=(6, 1), _7=(7, 1), _8=(8, 1), T=(10, 2))
    solved = oddsmith.train(f"INF SP1 DAN {rules}", "value-iteration", deck=deck)
    assert solved.to_dict()["regret"] == pytest.approx(0, abs=1e-9)


def test_evolution_breeds_limits_and_rescues():
    game = "INF SP1 CHARLIE5 RESCUE"
    evolved = oddsmith.train(game, "genetic", n=250, seed=1).to_dict()
    assert evolved["chart_regret"] < oddsmith.grade(game, "threshold").chart_regret / 10
    assert evolved["chart"]["hard 14"]["2"] == "S4"
    assert evolved["chart"]["doubled hard 15"]["T"] == "Rs"


@pytest.mark.parametrize(
    "game, asked", [("spanish21", {"cards": "5 6 4", "doubled": 1}), ("freebet", {"cards": "8 9", "free": True})]
)
def test_a_search_finds_the_exact_values(game, asked):
    exact = oddsmith.advise(game, up="A", **asked)
    searched = oddsmith.advise(game, up="A", player="mcts:simulations=60000", seed=1, **asked)
    assert searched.best == exact.best
    assert searched.values[exact.best] == pytest.approx(exact.values[exact.best], abs=0.01)


class Careful(oddsmith.Player):
    fixed = True

    def act(self, observation, legal):
        if observation.doubles:
            return "surrender" if observation.total < 17 and observation.stake > 1 else "stand"
        for action in ("decline", "split"):
            if action in legal:
                return action
        if "double" in legal and observation.total <= 11:
            return "double"
        return "hit" if "hit" in legal and observation.total < 15 + 3 * observation.free else "stand"


def test_a_users_player_sees_its_stakes_and_is_graded_exactly():
    game = "2D CSM SP2 RESCUE FREESPLIT FREEDOUBLE CHARLIE4"
    graded = oddsmith.grade(game, Careful)
    assert graded.exact
    assert agrees(oddsmith.grade(game, Careful, by_decision=True, n=8000, seed=1), graded.ev)


def test_an_environment_shows_the_cards_and_the_stakes():
    env = gymnasium.make("oddsmith.gym:oddsmith/Blackjack-v0", rules="spanish21 NINS")
    seen, _ = env.reset(seed=1, options={"cards": "2 3 4", "up": "6"})
    assert seen[-4:].tolist() == [3, 1, 0, 0]
    seen, _, ended, _, info = env.step(2)
    assert not ended and seen[-4:].tolist() == [0, 2, 0, 0] and info["action_mask"].tolist() == [1, 0, 0, 0, 1]
    assert env.observation_space.contains(seen) and env.step(4)[1] == -1
    assert grade_policy(env, lambda seen: 0).ev == pytest.approx(oddsmith.grade("spanish21", "timid").ev)


@pytest.mark.parametrize("game", PRESETS)
def test_counting_beats_flat_bets_and_the_tracker_bets_on_a_good_shoe(game):
    counted = oddsmith.count(f"{game} 2D", bets="1-12", n=2_000_000, seed=1)
    assert counted.advantage > oddsmith.solve(f"{game} 2D").ev + 3 * counted.ci95 / counted.average_bet
    assert counted.balanced == (game == "freebet")
    assert max(oddsmith.simulate(f"{game} 2D", "tracker", n=1000, seed=1).players[0].outcomes) >= 8


def test_hi_lo_on_the_spanish_deck_is_said_to_be_unbalanced():
    counted = oddsmith.count("6D", deck="spanish", seen="5", indices="none", n=1000, seed=1)
    assert (counted.imbalance, counted.initial_count) == (4, -19)
    assert "not balanced on this deck: they sum to +4" in counted._repr_html_()


@pytest.mark.parametrize(
    "trained_on, played_in, named",
    [("6D", "6D PUSH22", "knows nothing of PUSH22"), ("freebet", "6D H17 RSA", "counts on PUSH22 FREEDOUBLE")],
)
def test_a_player_trained_for_another_game_is_refused_by_name(trained_on, played_in, named, tmp_path):
    trained = oddsmith.train(trained_on, "q-learning", n=1000, seed=1, out=tmp_path / "player")
    assert oddsmith.grade(trained_on, tmp_path / "player").ev == trained.to_dict()["ev"]
    with pytest.raises(InputError, match=f"made for another game \\(6D .*{named}"):
        oddsmith.grade(played_in, tmp_path / "player")


def test_a_network_stopped_before_wagers_existed_resumes(tmp_path):
    """Under OBO its states differ in both ways: the dealer's hands and the added wagers have new numbers."""
    shutil.copy(DATA / "formats" / "table-1-with-states.safetensors", tmp_path / "player")
    file = saved.load(tmp_path / "player")
    game = load_game("6D OBO", "high").off_the_top
    method = "dqn:memory=1000,games=4,hidden=4"
    trainer = load_method(method, game).new_trainer(kit_for(game), 1)
    trainer.restore(file.arrays, file.header["n"])

    states = np.concatenate([trainer.envs.states, trainer.memory.states])
    in_play = states[states["mover"] == 0]
    assert (in_play["dealer"] == game.tables.dealer_add[EMPTY, in_play["up"]]).all()
    added = in_play["wager"][in_play["opened"] > 0, 1]
    assert len(added) and all(game.tables.wagers[wager].refunded for wager in added)
    resumed = oddsmith.train(
        "6D OBO", method, deck="high", n=2 * file.header["n"], out=tmp_path / "player", resume=True
    )
    assert resumed.resumed_from == file.header["n"]
