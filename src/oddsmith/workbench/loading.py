"""From what the user gave as a game to its kit."""

import re
import sys
import tomllib
from collections.abc import Callable, Mapping
from contextlib import redirect_stdout
from pathlib import Path
from typing import TypeGuard

from oddsmith import games
from oddsmith.core.contract.trial import checked
from oddsmith.core.errors import InputError, quoted, unknown
from oddsmith.core.lazy import imported
from oddsmith.core.parsing import Reference, parse_reference, parse_spec
from oddsmith.core.protocol import Game
from oddsmith.core.storage.files import read_text
from oddsmith.core.storage.records import Json
from oddsmith.core.user_code.blame import blame
from oddsmith.core.user_code.folders import take_back_names
from oddsmith.core.user_code.keywords import Keywords
from oddsmith.core.user_code.loading import load_object, note_class
from oddsmith.workbench.kit import Kit
from oddsmith.workbench.specs import CardsSpec, GameSpec

_FILE_KEYS = {"rules": (str,), "deck": (str,), "shoe": (str, list), "seen": (str, list)}


def load_kit(game: GameSpec, seed: int = 0) -> Kit:
    """The seed settles whatever is random in how the game is set up."""
    if isinstance(game.source, Game | Kit):
        return _ready(game.source, game.cards)
    if _makes_games(game.source):
        return _ready(_made_by(game.source, game.text, {}), game.cards)
    text = str(game.source).strip()
    if reference := parse_reference(text):
        return _ready(_from_users_file(reference), game.cards)
    cards = game.cards
    if text.lower().endswith(".toml"):
        text, cards = _read_game_file(Path(text), cards)
    return kit_class_of(games.named_by(text)).parse(text, cards, seed)


def kit_for(game: Game) -> Kit:
    """A built-in game's own, and for any other the one with all the defaults."""
    home = games.home_of(game)
    return Kit(game) if home is None else kit_class_of(home)(game)


def kit_class_of(game: games.BuiltIn) -> type[Kit]:
    return imported(game.kit)


def built_in_kits() -> list[type[Kit]]:
    """It imports every game, so it is for listings, and for names that a game's own kit does not know."""
    return [kit_class_of(game) for game in games.BUILT_IN]


def refuse_cards(game: Game, cards: CardsSpec) -> None:
    if cards.given:
        raise InputError(f"{game.name} takes no --deck, --shoe or --seen. Leave them out.")


def _from_users_file(reference: Reference) -> Game | Kit:
    name = f"{reference.name} in {reference.path}"
    with redirect_stdout(sys.stderr):  # a stray print must not spoil the JSON
        found = load_object(reference)
        settings = parse_spec(f"{reference.name}{reference.settings}").settings
        if _makes_games(found):
            return _made_by(found, name, settings)
    if not isinstance(found, Game | Kit):
        raise InputError(f"{name} is not a game. Make it an oddsmith.Game, or a function that returns one.")
    if settings:
        raise InputError(f"{name} has no settings. Make it a function that takes them and returns the game.")
    return found


def _makes_games(given: object) -> TypeGuard[Callable[..., object]]:
    return callable(given) and not isinstance(given, type)


def _made_by(make: Callable[..., object], name: str, settings: Mapping[str, str]) -> Game | Kit:
    keywords = Keywords(make, name).parse(settings)
    try:
        made = make(**keywords)
    except InputError:
        raise
    except (Exception, SystemExit) as error:
        raise blame(name, error, "while the game was made") from error
    finally:
        take_back_names()
    if not isinstance(made, Game | Kit):
        raise InputError(f"{name} returned {quoted(made)}, which is not a game. Return an oddsmith.Game.")
    return made


def _ready(given: Game | Kit, cards: CardsSpec) -> Kit:
    """A user's game is fingerprinted, tried, and given its guards."""
    kit = given if isinstance(given, Kit) else kit_for(given)
    refuse_cards(kit.game, cards)
    note_class(type(kit.game.own_engine))
    note_class(type(kit))
    return kit.with_game(checked(kit.game))


def read_toml(path: Path) -> Json:
    """It may have been pasted from a page, with its fence and its no-break spaces."""
    text = read_text(path).replace("\u00a0", " ")
    try:
        return tomllib.loads(re.sub(r"(?m)^```.*", "", text))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        fix = 'A line looks like key = "text".'
        if "\\" in str(error):
            fix = "Put text that has a backslash between single quotes, or between ''' and '''."
        raise InputError(f"{path} is not valid TOML: {error}. {fix}") from None


def _read_game_file(path: Path, typed: CardsSpec) -> tuple[str, CardsSpec]:
    """Its rules and its cards. What was typed beside its name wins."""
    file = read_toml(path)
    for key, value in file.items():
        if key not in _FILE_KEYS:
            raise unknown(f"key in {path},", key, _FILE_KEYS)
        if not isinstance(value, _FILE_KEYS[key]):
            raise InputError(f"{path}: {key} cannot be {quoted(value)}. Give text in quotes.")
    if "rules" not in file:
        raise InputError(f'{path} names no rules. Add a line such as rules = "6D H17".')
    cards = CardsSpec(
        deck=file.get("deck") if typed.deck is None else typed.deck,
        shoe=file.get("shoe") if typed.shoe is None else typed.shoe,
        seen=file.get("seen") if typed.seen is None else typed.seen,
        deck_folder=path.parent if typed.deck is None else None,
    )
    return file["rules"], cards
