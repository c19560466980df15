"""What a student counts with: the decision process of a finite shoe, and an environment's unseen cards."""

from functools import cache

import gymnasium
import numpy as np
import pytest

import oddsmith
from oddsmith import InputError

ID = "oddsmith.gym:oddsmith/Blackjack-v0"


def by_recursion(counts, total, up):
    """The value of a hard total under `hitstick`, with each card drawn in these shares. An ace is 1 here."""
    shares = dict(enumerate(np.array(counts) / sum(counts), 1))

    def best(low, ace):
        return low + 10 if ace and low <= 11 else low

    @cache
    def stand(mine, low, ace):
        dealer = best(low, ace)
        if dealer >= 17:
            return 1 if dealer > 21 else np.sign(mine - dealer)
        return sum(share * stand(mine, low + card, ace or card == 1) for card, share in shares.items())

    @cache
    def value(low):
        if low > 21:
            return -1
        hit = sum(share * value(low + card) for card, share in shares.items()) if low < 21 else -1
        return max(stand(low, up, up == 1), hit)

    return value(total)


@pytest.mark.parametrize("seed", range(6))
def test_the_process_of_a_shoe_draws_each_card_with_its_share(seed):
    counts = np.random.default_rng(seed).integers(0, 4, 10).tolist()
    process = oddsmith.mdp("hitstick", shoe=counts)
    values = process.value_iteration().values
    for total, up in ((12, 4), (16, 9), (13, 2)):  # also where the hand holds the last of some card
        assert values[f"hard {total} v {up}: stand/hit"] == pytest.approx(by_recursion(counts, total, up))
    for state in process.states[::20]:
        chances = [step.probability for step in process.transitions(state, "hit")]
        assert sum(chances) == pytest.approx(1) and min(chances) > 1e-12


def test_a_shoe_may_be_given_in_any_form():
    expected = oddsmith.mdp("hitstick", shoe="4 4 4 4 2 4 4 4 4 15").value_iteration().ev
    by_card = dict.fromkeys("A2346789TJQ", 4) | {"5": 2, "K": 3}
    for cards in ({"seen": "5 5 K"}, {"shoe": by_card}, {"shoe": [4] * 9 + [17], "seen": "5 5 T T"}):
        assert oddsmith.mdp("hitstick 1D", **cards).value_iteration().ev == pytest.approx(expected)
    assert oddsmith.mdp("hitstick 6D").value_iteration().ev == pytest.approx(oddsmith.solve("hitstick").ev)
    assert expected > oddsmith.solve("hitstick").ev


@pytest.mark.parametrize(
    "cards, words",
    [
        ({"shoe": [0] * 10}, "no cards left"),
        ({"shoe": {"K": -1}}, "count of K is '-1'"),
        ({"shoe": {"Z": 1}}, "no card 'Z'"),
        ({"seen": "5"}, "infinite deck"),
    ],
)
def test_an_impossible_shoe_is_refused(cards, words):
    with pytest.raises(InputError, match=words):
        oddsmith.mdp("hitstick", **cards)


def test_the_unseen_cards_are_the_shoe_less_those_face_up():
    env = gymnasium.make(ID, rules="1D 50%", render_mode="ansi")
    rng = np.random.default_rng(1)
    for seed in [1] + [None] * 40:
        _, info = env.reset(seed=seed)
        played = env.unwrapped._story.runner.round
        if played.fresh:
            earlier = []
        ended = False
        while True:
            gone = [card.label for card in [*earlier, *played.shown]]
            assert info["unseen"].tolist() == [(16 if at == "T" else 4) - gone.count(at) for at in "A23456789T"]
            if ended:
                break
            _, _, ended, _, info = env.step(rng.choice(np.flatnonzero(info["action_mask"])))
        earlier += played.shown


def test_a_vector_shows_each_copys_unseen_cards():
    envs = gymnasium.make_vec(ID, num_envs=3, rules="2D", observation="discrete")
    _, info = envs.reset(seed=1, options={"cards": "A 5", "up": "9"})
    assert info["unseen"].tolist() == [[7, 8, 8, 8, 7, 8, 8, 8, 7, 32]] * 3 and info["_unseen"].all()
    info = envs.step(np.ones(3, int))[-1]
    assert info["unseen"].sum(axis=1).max() == 100


@pytest.mark.parametrize("cards, total", [("A A T", 12), ("A A A 9", 12), ("A K 5", 16), ("A A A A A A A 4 5", 16)])
def test_a_hand_is_dealt_in_an_order_that_meets_no_21_on_the_way(cards, total):
    seen, _ = gymnasium.make(ID, rules="6D").reset(seed=1, options={"cards": cards, "up": "5"})
    assert seen[:3].tolist() == [total, 5, 0]
