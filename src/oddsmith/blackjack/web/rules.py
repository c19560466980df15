"""The route that reads rules for the page: in words, and as the choices of its menus. It keeps nothing."""

from fastapi import APIRouter

from oddsmith.blackjack.game import require_blackjack
from oddsmith.blackjack.rule_words import in_words, token_of
from oddsmith.blackjack.rules import Rules
from oddsmith.blackjack.shorthand import MEANINGS, NAMED_GAME, field_of, with_token
from oddsmith.blackjack.spellings import words_of
from oddsmith.blackjack.web.models import Menu, RulesIn, RulesOut
from oddsmith.core.errors import InputError, quoted
from oddsmith.games import DEFAULT_GAME
from oddsmith.web.inputs import kit_of
from oddsmith.web.messages import hearing_notes

router = APIRouter(prefix="/api", tags=["strategy"])

CLASSIC = "CLASSIC"  # in the menu of named games


@router.post("/rules")
def rules(given: RulesIn) -> RulesOut:
    """Give a game's rules in words and as menus, after making any one choice from a menu."""
    if given.choose is not None:
        given.game = _after_choice(given.game, given.choose)
    with hearing_notes() as notes:
        game = require_blackjack(kit_of(given).game, "This page")
    menus = [_named_games(given.game)]
    menus += [_menu(name, options, game.rules) for name, options in MEANINGS.items() if name != NAMED_GAME]
    words = [stated.words for stated in in_words(game.rules)]
    return RulesOut(game=given.game, name=game.name, deck=game.shoe.name, words=words, menus=menus, notes=notes)


def _after_choice(game: str, token: str) -> str:
    """A named game starts afresh, since any other token would override its rules."""
    if token == CLASSIC:
        return DEFAULT_GAME
    if token in MEANINGS[NAMED_GAME]:
        return token.lower()
    if not any(token in options for options in MEANINGS.values()):
        raise InputError(f"No menu offers {quoted(token)}. Type it among the rules.")
    return with_token(game, token)


def _named_games(game: str) -> Menu:
    options = {CLASSIC: "classic blackjack", **MEANINGS[NAMED_GAME]}
    chosen = next((word for word in words_of(game) if word in options), CLASSIC)
    return Menu(name=NAMED_GAME, options=list(options.items()), chosen=chosen)


def _menu(name: str, options: dict[str, str], rules: Rules) -> Menu:
    """It always shows the rule that holds, even one that had to be typed."""
    chosen = token_of(rules, field_of(next(iter(options))))
    listed = list(options.items())
    if chosen not in options:
        listed.append((chosen, f"{chosen}, as typed"))
    return Menu(name=name, options=listed, chosen=chosen)
