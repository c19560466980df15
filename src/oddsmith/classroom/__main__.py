"""The course's command line."""

import argparse
import math
import random
import sys

from oddsmith import classroom
from oddsmith.blackjack.deck_sources import load_deck
from oddsmith.blackjack.players.classroom import cards_of
from oddsmith.core.console import spell_out_missing_signs
from oddsmith.core.errors import InputError
from oddsmith.core.parsing import parse_count
from oddsmith.core.rng import choose_seed
from oddsmith.core.stats import Tally

PLAYERS = {
    "default": classroom.Player,
    "timid": classroom.TimidPlayer,
    "basic": classroom.BasicStrategyPlayer,
    "mcts": classroom.MCTSPlayer,
    "console": classroom.ConsolePlayer,
}


def main() -> None:
    spell_out_missing_signs()
    parser = argparse.ArgumentParser("python -m oddsmith.classroom", description="Play rounds for 2 points each.")
    parser.add_argument("player", nargs="?", default="default", choices=PLAYERS)
    parser.add_argument("-n", "--count", default="100", help="rounds to play")
    parser.add_argument("-s", "-q", "--silent", "--quiet", dest="quiet", action="store_true", help="only the average")
    parser.add_argument("-r", "--rank", "--rank-split", dest="rank", action="store_true", help="split equal ranks only")
    parser.add_argument("-d", "--deck", default="default", help=", ".join(classroom.deck_types))
    parser.add_argument("--seed", type=int)
    args = parser.parse_args()
    try:
        seed = choose_seed(args.seed)
        random.seed(seed)
        deck = load_deck(args.deck, seed)
        player = PLAYERS[args.player](args.player, cards_of(deck))
        rule = classroom.same_rank if args.rank else classroom.same_value
        game = classroom.Game(cards_of(deck), player, rule, not args.quiet)
        points = Tally.of([game.round() for _ in range(parse_count(args.count, "number of rounds"))])
    except InputError as error:
        parser.exit(2, f"{error}\n")
    except (KeyboardInterrupt, EOFError):
        sys.exit(130)
    interval = "too few to tell" if math.isnan(points.ci95) else f"±{points.ci95:.4f}"
    print(f"Deck {deck.name}, seed {seed}, 95% interval {interval}", file=sys.stderr)
    print(f"Average points: {points.moments.mean}")


main()
