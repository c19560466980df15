"""The built-in games. This is the one place outside their folders that names them, and it imports none."""

import re
from typing import NamedTuple


class BuiltIn(NamedTuple):
    name: str
    package: str
    kit: str  # module:name of its kit's class
    typed_as: str | None  # a pattern for how its text starts; None for the game that takes all other text
    commands: str | None = None  # module:name of its own commands, which `--help` lists without loading the kit


BUILT_IN = (
    BuiltIn(
        name="blackjack",
        package="oddsmith.blackjack",
        kit="oddsmith.blackjack.kit:BlackjackKit",
        typed_as=None,
        commands="oddsmith.blackjack.commands:COMMANDS",
    ),
    BuiltIn(
        name="lasvegas",
        package="oddsmith.lasvegas",
        kit="oddsmith.lasvegas.kit:LasVegasKit",
        typed_as=r"\s*las[ _-]?vegas\s*(:|$)",
    ),
)

DEFAULT_GAME = "6D H17 DAS LS"
EXAMPLES = (DEFAULT_GAME, "lasvegas")
HOW_TO_NAME_ONE = (
    'Rules such as "6D H17 DAS LS", a preset (spanish21, freebet, hitstick, textbook, lab), lasvegas, a TOML file, '
    "or your own game as file.py:name."
)

# For a refusal that points to another game.
POSITION_FILES_ARE_FOR = "--position is for Las Vegas and games of your own. In blackjack, give --cards and --up."


def named_by(text: str) -> BuiltIn:
    for game in BUILT_IN:
        if game.typed_as and re.match(game.typed_as, text, re.IGNORECASE):
            return game
    return next(game for game in BUILT_IN if game.typed_as is None)


def home_of(thing: object) -> BuiltIn | None:
    """The game in whose folder this object's class is written."""
    for game in BUILT_IN:
        if type(thing).__module__.startswith(f"{game.package}."):
            return game
    return None
