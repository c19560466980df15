"""Where a counter's tags come from: a published system, a list, a table, or a file from `evolve-count`."""

import os
import re
from collections.abc import Iterable
from typing import NamedTuple

from oddsmith.blackjack.counting.index import Index
from oddsmith.blackjack.counting.indices import parse_indices
from oddsmith.blackjack.counting.systems import MAX_TAG, named_tags, parse_tags
from oddsmith.blackjack.counting.tag_forms import tags_in
from oddsmith.blackjack.decks import ace_first
from oddsmith.blackjack.game import Blackjack
from oddsmith.blackjack.specs import Tags
from oddsmith.core.errors import InputError, quoted, unknown
from oddsmith.core.parsing import parse_spec
from oddsmith.core.storage import records
from oddsmith.core.storage.files import is_file
from oddsmith.core.storage.sheets import Sheet, read_sheets
from oddsmith.workbench.players.paths import split_path

_ONLY_NUMBERS = re.compile(r"[-−+\d\s.,;\[\]]+")


class ReadSystem(NamedTuple):
    name: str
    tags: tuple[float, ...]
    indices: list[Index] | None = None  # those that come with it
    ace_weight: float = 0.0  # of a side count that comes with it


def read_system(game: Blackjack, system: str, tags: Tags | None) -> ReadSystem:
    """`system` and `tags` may each be a list of numbers or a file. Only `system` may be a name."""
    typed = system if tags is None else tags
    if not isinstance(typed, str | os.PathLike):
        return ReadSystem("your tags", parse_tags(typed, game))
    text = str(typed)
    path, options = split_path(text)
    if not _ONLY_NUMBERS.fullmatch(text):
        meant_as_file = tags is None and re.search(r"[./\\]", path)
        if is_file(path) or meant_as_file:
            return _system_in_file(text, path, options, game)
        if tags is None:
            return ReadSystem(*named_tags(text, game))
    return ReadSystem("your tags", parse_tags(text, game))


def _system_in_file(name: str, path: str, options: str, game: Blackjack) -> ReadSystem:
    sheets = read_sheets(path)
    if path.lower().endswith(".json") or _opens_with_brace(sheets):
        return _saved_system(path, game)
    given = parse_spec(options).settings
    for key in given.keys() - {"row"}:
        raise unknown("option of a table of tags,", key, ["row"])
    tags = tags_in(sheets, game.labels, given.get("row"))
    return ReadSystem(name, parse_tags([tags[label] for label in ace_first(game.labels)], game))


def _opens_with_brace(sheets: Iterable[Sheet]) -> bool:
    return any(sheet.rows[0].typed.lstrip().startswith("{") for sheet in sheets if sheet.rows)


def _saved_system(path: str, game: Blackjack) -> ReadSystem:
    file = records.load(path, "count system")
    with records.reading(path):
        tags = dict(file["tags"])
        indices = list(file["indices"])
        ace_weight = float(file.get("ace_weight", 0))
        if not abs(ace_weight) <= MAX_TAG:
            raise ValueError
    if set(tags) != set(game.labels):
        raise InputError(f"{path} was made for other cards, in {quoted(file.get('game'))}. Evolve one for this deck.")
    in_order = [tags[label] for label in ace_first(game.labels)]
    return ReadSystem(path, parse_tags(in_order, game), parse_indices(indices, game), ace_weight)
