"""The course's command line."""

import argparse
import math
import random
import sys
from functools import partial

from oddsmith import classroom
from oddsmith.blackjack.deck_sources import load_deck
from oddsmith.blackjack.players.classroom import cards_of
from oddsmith.core.console import spell_out_missing_signs
from oddsmith.core.errors import InputError, either, unknown
from oddsmith.core.parsing import parse_count, parse_reference, parse_spec
from oddsmith.core.rng import choose_seed
from oddsmith.core.stats import Tally
from oddsmith.core.user_code.blame import blame, users_frames
from oddsmith.core.user_code.calling import call_users
from oddsmith.core.user_code.keywords import Keywords
from oddsmith.core.user_code.loading import load_object

PLAYERS = {
    "default": classroom.Player,
    "timid": classroom.TimidPlayer,
    "basic": classroom.BasicStrategyPlayer,
    "mcts": classroom.MCTSPlayer,
    "console": classroom.ConsolePlayer,
}


def _player(text: str, deck: list[classroom.Card]) -> classroom.Player:
    reference = parse_reference(text)
    if reference is None:
        if text not in PLAYERS:
            raise unknown("player", text, PLAYERS, f"Use {either([*PLAYERS, 'file.py:Class'])}.")
        return PLAYERS[text](text, deck)
    found = load_object(reference)
    if not isinstance(found, type) or not hasattr(found, "get_action"):
        raise InputError(f"{text} has no get_action. Write one, or play it with `oddsmith simulate lab {text}`.")
    keywords = Keywords(found, reference.name, ours=2).parse_loosely(parse_spec(reference.settings).settings)
    make = partial(found, reference.name, deck, **keywords)
    return call_users(make, reference.path, "while the player was made")


def main() -> None:
    spell_out_missing_signs()
    parser = argparse.ArgumentParser("python -m oddsmith.classroom", description="Play rounds for 2 points each.")
    parser.add_argument("player", nargs="?", default="default", help=f"{', '.join(PLAYERS)}, or file.py:Class")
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
        player = _player(args.player, cards_of(deck))
        rule = classroom.same_rank if args.rank else classroom.same_value
        game = classroom.Game(cards_of(deck), player, rule, not args.quiet)
        points = Tally.of([game.round() for _ in range(parse_count(args.count, "number of rounds"))])
    except InputError as error:
        parser.exit(2, f"{error}\n")
    except KeyboardInterrupt:
        sys.exit(130)
    except Exception as error:
        if users_frames(error):
            parser.exit(2, f"{blame(args.player, error, 'in its code')}\n")
        if isinstance(error, EOFError):  # the person at the console has left
            sys.exit(130)
        raise
    interval = "too few to tell" if math.isnan(points.ci95) else f"±{points.ci95:.4f}"
    print(f"Deck {deck.name}, seed {seed}, 95% interval {interval}", file=sys.stderr)
    print(f"Average points: {points.moments.mean}")


main()
