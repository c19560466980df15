"""Several seats on the fast path, against the engine dealt one card at a time, with a counter who adds up by hand."""

import math
import random
import shutil
from collections import Counter

import numpy as np
import pytest

import oddsmith
from oddsmith import InputError
from oddsmith.blackjack.counting.counter import flat_player
from oddsmith.blackjack.counting.simulator import TableSimulation
from oddsmith.blackjack.players.plans import CounterSettings, make_plan
from oddsmith.blackjack.sampling import _WithBets
from oddsmith.blackjack.simulation.dealing import ENDLESS_CUT, lanes_for, shoes_for
from oddsmith.blackjack.simulation.recording import play_lanes_shoes
from oddsmith.blackjack.state import DEAL, NO_CARD
from oddsmith.core.executor import Chunk
from oddsmith.core.protocol import CHANCE, NOBODY
from oddsmith.core.rng import stream
from oddsmith.workbench.loading import kit_for
from oddsmith.workbench.players.lookup import player_named
from tests.support import DATA, first_are_quick, load_game, load_player, random_variant


class ByHand:
    """It is shown each card as it is turned, and no other. Its true count is floored, with exact decks."""

    def __init__(self, game, settings):
        self.game, self.settings = game, settings
        if isinstance(settings, str):
            self.plan, self.player = None, flat_player(game, load_player(settings, game).make())
        else:
            self.plan = make_plan(game, CounterSettings.parse("counter", settings))
            self.player = self.plan.counter()

    def shuffled(self):
        self.seen, self.is_seated = [], False

    def count(self, to_bet):
        if self.plan is None:
            return 0
        system = self.plan.system
        tags = dict(zip(self.game.labels, system.tags, strict=True))
        running = self.player.count_rule.start
        for label, is_red in self.seen:
            running += is_red if system.name == "Red 7" and label == "7" else tags[label]
        decks = (self.game.shoe.size - len(self.seen)) / 52
        if to_bet:
            aces_unseen = 4 * self.game.rules.decks - sum(label == "A" for label, _ in self.seen)
            running += system.ace_weight * (aces_unseen - 4 * decks)
        count = running if system.imbalance(self.game) else running / decks
        return min(max(math.floor(count + 1e-9), -60), 60)

    def bet_and_spots(self):
        count = self.count(to_bet=True)
        bet = self.player.bets[count + 60]
        if "leave" in self.settings:
            self.is_seated = count >= self.settings["leave" if self.is_seated else "wong"]
            bet *= self.is_seated
        return bet, int(self.player.spots[count + 60])


def shoes_of(work, rounds_left):
    """The lanes' shoes in their order, as (rank, whether it is red)."""
    shoes, cut = shoes_for(work.game, work.symbols.counts, work.symbols.ranks)
    most_rounds = work.game.engine.rounds or cut // (2 * work.rules.seats + 1) + 1
    luck = stream(1, 0)
    while True:
        shoes.shuffle(luck)
        shoes.deal_to(shoes.size - 1)
        for lane in range(lanes_for(rounds_left(), most_rounds)):
            symbols = shoes.cards[: shoes.size, lane]
            yield zip(work.symbols.ranks[symbols].tolist(), (work.symbols.colours[symbols] > 0).tolist(), strict=True)


def play_round(game, players, cards):
    """Returns what each won, and how many cards it took."""
    bets, spots = zip(*(player.bet_and_spots() for player in players), strict=True)
    owners = [player for player, taken in zip(players, spots, strict=True) for _ in range(taken)]
    table = endless(game, len(owners))
    verbs, state = table.verbs, table.new_states()[0]
    verbs.start(state)
    taken, hole = 0, None

    def show(rank, is_red):
        for player in players:
            player.seen.append((game.cards[rank].label, is_red))

    while (mover := verbs.mover(state)) != NOBODY:
        if mover == CHANCE:
            card = next(cards)
            taken += 1
            if state["phase"] == DEAL and state["dealt"] == 2 * len(owners) + 1:
                hole = card
            else:
                show(*card)
            verbs.resolve(state, card[0])
        else:
            player = owners[mover]
            verbs.apply(state, int(player.player.actions[player.count(to_bet=False) + 60, verbs.table_index(state)]))
        if hole and state["hole"] == NO_CARD:
            show(*hole)
            hole = None
    payoffs = [verbs.payoff(state, seat) for seat in range(len(owners))]
    won = [sum(net for net, owner in zip(payoffs, owners, strict=True) if owner is player) for player in players]
    return [round(bet * net, 9) for bet, net in zip(bets, won, strict=True)], taken


TABLES = {}


def endless(game, seats):
    """The same rules with no shoe of their own, since the cards are handed in."""
    if (game.name, seats) not in TABLES:
        rules = game.name if game.rules.decks is None else "INF " + game.name.split(" ", 1)[1]
        TABLES[game.name, seats] = load_game(rules).with_seats(seats)
    return TABLES[game.name, seats]


def check_against_engine(rules, seated, rounds=500):
    game = load_game(rules)
    players = [ByHand(game, settings) for settings in seated]
    work = TableSimulation.of(game, [player.player for player in players], 1)
    cut = math.ceil(game.rules.penetration * game.shoe.size) - game.rules.burnt if game.rules.decks else ENDLESS_CUT
    results = []
    for cards in shoes_of(work, lambda: rounds - len(results)):
        for player in players:
            player.shuffled()
        place, in_shoe = 0, 0
        while (place < cut or not in_shoe) and in_shoe != game.rules.rounds and len(results) < rounds:
            won, taken = play_round(game, players, cards)
            results.append(won)
            place, in_shoe = place + taken, in_shoe + 1
        if len(results) == rounds:
            break
    for tally, won in zip(work.money(Chunk(0, rounds)), zip(*results, strict=True), strict=True):
        assert {round(net, 9): times for net, times in tally.outcomes.items()} == Counter(won)


ZEN = {"system": "zen", "wong": 2, "leave": -1}
ACES = {"system": "hi-opt-ii", "side_count": "ace", "spots": "1,1,2"}


@pytest.mark.parametrize(
    "rules, seated",
    [
        ("2D H17 LS RSA 65% BURN3", [{}, "basic", ACES, "timid", ZEN]),
        ("2D H17 LS RSA RO3", ["basic", {"system": "red-7"}, {"spots": 2}]),
        ("INF ES OBO 6:5", ["basic", "threshold", "basic"]),
    ],
)
def test_a_table_wins_exactly_what_the_engine_does_and_sees_no_card_early(rules, seated):
    check_against_engine(rules, seated)


@pytest.mark.parametrize("seed", first_are_quick(2, range(40)))
def test_so_does_any_table(seed):
    """Suits are left out, since they are drawn apart from the shoe."""
    choose = random.Random(seed).choice
    rules = random_variant(seed, "3D").replace("CSM", choose(["CSM", "50%", "RO2 50%"])).replace(" BONUS21", "")
    seated = [choose(["basic", "basic", {}, ZEN, ACES, {"system": "red-7"}]) for _ in range(choose([1, 2, 3]))]
    check_against_engine(rules, seated, rounds=400)


@pytest.mark.parametrize(
    "rules, n", [("1D H17 100%", 300_000), pytest.param("spanish21", 5_000_000, marks=pytest.mark.verify)]
)
def test_suits_and_a_shoe_that_runs_out_agree_with_the_engine(rules, n):
    kit = kit_for(load_game(rules).with_seats(3))
    bots = [player_named(name, kit) for name in ("basic", "counter:wong=1,leave=-1", "counter")]
    plain = _WithBets(kit, bots, 1)(Chunk(0, n))
    for ours, theirs in zip(kit.simulator(bots, 1, None).play(Chunk(0, n)), plain, strict=True):
        assert abs(ours.moments.mean - theirs.moments.mean) < 1.5 * math.hypot(ours.ci95, theirs.ci95)
        assert ours.moments.sd == pytest.approx(theirs.moments.sd, rel=0.02)


def test_the_engine_can_be_dealt_the_lanes_shoes():
    """That is how the tracker meets the same shoes as the counters."""
    game = load_game("6D H17 LS RO9")
    basic = load_player("basic", game).make()
    chunk = Chunk(0, 9 * 300)
    (tally,) = TableSimulation.of(game, [flat_player(game, basic)], 1).money(chunk)
    assert tally.outcomes == Counter(play_lanes_shoes(game, basic, 1, chunk).payoffs.ravel().tolist())


def test_others_take_cards_and_time():
    alone, full = (oddsmith.count("2D H17", others=others, indices=5, n="1M", seed=1) for others in (0, 4))
    at_zero = [next(at.frequency for at in result.by_count if at.count == 0) for result in (alone, full)]
    assert at_zero[1] > at_zero[0] + 0.04  # more of the rounds are a shoe's first
    assert (alone.rounds_per_hour, full.rounds_per_hour, full.others) == (100, 60, 4)
    assert full.win_per_hour == 60 * full.win_per_round
    assert oddsmith.count("2D H17", others=4, rounds_per_hour=100, n=1000).rounds_per_hour == 100


def test_staying_on_as_the_count_falls_plays_more_rounds():
    options = {"ramp": "0:1", "indices": "none", "n": "1M", "seed": 1}
    pairs = ((2, None), (2, 0), (0, None), (None, -1))
    choosy, staying, early, leaving = (oddsmith.count("2D H17", wong=a, leave=b, **options) for a, b in pairs)
    assert choosy.average_bet + 0.03 < staying.average_bet < early.average_bet - 0.2
    assert early.average_bet < leaving.average_bet < 1 and (leaving.wong, leaving.leave) == (0, -1)


class Watcher(oddsmith.Player):
    shoes = []  # noqa: RUF012  every instance adds to it

    def shuffled(self):
        self.shoes.append({"rounds": 0, "cards": 0})

    def see(self, card):
        self.shoes[-1]["cards"] += 1

    def settled(self, net):
        self.shoes[-1]["rounds"] += 1

    def act(self, observation, legal):
        return "stand" if "stand" in legal else "decline"


def whole_shoes(rules):
    Watcher.shoes.clear()
    oddsmith.simulate(rules, Watcher, n=200, seed=1)
    return Watcher.shoes[:-1]


def test_a_shuffle_comes_after_so_many_rounds_or_at_the_cut_card():
    assert {shoe["rounds"] for shoe in whole_shoes("1D RO6")} == {6}
    assert {shoe["rounds"] for shoe in whole_shoes("1D RO6 40%")} <= {3, 4, 5, 6} > {6}


def test_burnt_cards_are_not_seen_and_bring_the_cut_card_nearer():
    assert min(shoe["cards"] for shoe in whole_shoes("1D 50%")) == 26
    assert min(shoe["cards"] for shoe in whole_shoes("1D 50% BURN5")) == 21
    assert oddsmith.solve("1D BURN5 RO2").ev == oddsmith.solve("1D").ev


@pytest.mark.parametrize(
    "typed, ending",
    [
        ("1D ro6", "INS RO6"),
        ("1D 5 rounds, burn 2 cards", "INS RO5 BURN2"),
        ("2D RO 4 60% burn card", "60% RO4 BURN1"),
        ("burn 6 decks", "75% BURN1"),
        ("lab RO3", "NINS RO3"),
        ("6D no burn", "75%"),
    ],
)
def test_rounds_and_burns_are_read_and_echoed(typed, ending):
    game = load_game(typed)
    assert game.name.endswith(ending) and load_game(game.name).rules == game.rules


@pytest.mark.parametrize(
    "rules, options, named",
    [
        ("1D RO0", {}, "RO1 to RO1000"),
        ("1D RO6 CSM", {}, "conflict"),
        ("1D 50% BURN26", {}, "no card to play"),
        ("6D", {"others": 6, "spots": 2}, "7 seats"),
        ("6D", {"others": -1}, "others"),
        ("6D", {"wong": 0, "leave": 2}, "sit down at"),
    ],
)
def test_refusals(rules, options, named):
    with pytest.raises(InputError, match=named):
        oddsmith.count(rules, **options)


def test_a_table_stopped_before_it_had_a_fast_path_resumes(tmp_path):
    shutil.copy(DATA / "formats" / "simulation-1-of-a-table.json", tmp_path / "run")
    played = oddsmith.simulate("6D", "basic", "timid", n=500_000, checkpoint=tmp_path / "run", resume=True)
    whole = oddsmith.simulate("6D", "basic", "timid", n=500_000, seed=2)
    for ours, theirs in zip(played.players, whole.players, strict=True):
        assert ours.ci95 == pytest.approx(theirs.ci95, rel=0.01)  # so it holds as many rounds
    assert played.seed == 1 and np.isclose(played.players[0].ev, whole.players[0].ev, atol=0.008)
