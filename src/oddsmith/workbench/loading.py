"""Finding a game from what the user typed."""

import re
import sys
import tomllib
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any

from oddsmith.blackjack.deck_sources import DECK_NAMES, load_deck
from oddsmith.blackjack.decks import Cards, Deck
from oddsmith.blackjack.game import Blackjack, blackjack
from oddsmith.blackjack.shoes import Counts, fill_shoe
from oddsmith.blackjack.shorthand import parse_rules
from oddsmith.core.contract.trial import checked
from oddsmith.core.errors import InputError, quoted, unknown
from oddsmith.core.parsing import parse_spec
from oddsmith.core.protocol import Game
from oddsmith.core.storage.files import PathLike, read_text
from oddsmith.core.user_code.loading import load_object, note_class, parse_reference
from oddsmith.lasvegas.game import parse_lasvegas

GameLike = PathLike | Game
_FILE_KEYS = {"rules": (str,), "deck": (str,), "shoe": (str, list), "seen": (str, list)}


def load_game(
    game: GameLike,
    deck: PathLike | Deck | None = None,
    shoe: Counts | None = None,
    seen: Cards | None = None,
    seed: int = 0,
) -> Game:
    """The seed picks the ranks of the `random` deck."""
    if not isinstance(game, Game) and (reference := parse_reference(str(game).strip())):
        with redirect_stdout(sys.stderr):  # a stray print must not spoil the JSON
            game = load_object(reference)
        if not isinstance(game, Game):
            raise InputError(f"{reference.name} in {reference.path} is not a game. Make it an oddsmith.Game.")
    if not isinstance(game, Game) and names_lasvegas(str(game)):
        game = parse_lasvegas(parse_spec(str(game)).settings)
    if isinstance(game, Game):
        if (deck, shoe, seen) != (None, None, None):
            raise InputError(f"{game.name} takes no --deck, --shoe or --seen. Leave them out.")
        note_class(type(game.own_engine))
        return checked(game)
    options: dict[str, Any] = {"rules": str(game).strip()}
    if options["rules"].lower().endswith(".toml"):
        options = _read_game_file(Path(options["rules"]))
    options |= {key: value for key, value in (("deck", deck), ("shoe", shoe), ("seen", seen)) if value is not None}
    if names_lasvegas(options["rules"]):
        return load_game(options["rules"], options.get("deck"), options.get("shoe"), options.get("seen"))
    rules = parse_rules(options["rules"])
    cards = deck if isinstance(deck, Deck) else load_deck(options.get("deck", "default"), seed)
    return blackjack(rules, fill_shoe(rules, cards, options.get("shoe"), options.get("seen")))


def names_lasvegas(text: str) -> bool:
    return re.match(r"\s*las[ _-]?vegas\s*(:|$)", text, re.IGNORECASE) is not None


def require_blackjack(game: Game, job: str) -> Blackjack:
    if not isinstance(game, Blackjack):
        raise InputError(f"{job} needs blackjack, and {game.name} is another game. Try `oddsmith simulate`.")
    return game


def read_toml(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(re.sub(r"(?m)^```.*", "", read_text(path).replace("\u00a0", " ")))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise InputError(f'{path} is not valid TOML: {error}. A line looks like key = "text".') from None


def _read_game_file(path: Path) -> dict[str, Any]:
    options = read_toml(path)
    for key, value in options.items():
        if key not in _FILE_KEYS:
            raise unknown(f"key in {path},", key, _FILE_KEYS)
        if not isinstance(value, _FILE_KEYS[key]):
            raise InputError(f"{path}: {key} cannot be {quoted(value)}. Give text in quotes.")
    if "rules" not in options:
        raise InputError(f'{path} names no rules. Add a line such as rules = "6D H17".')
    if options.get("deck", "default").lower() not in DECK_NAMES:
        options["deck"] = path.parent / options["deck"]
    return options
