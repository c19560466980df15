"""The ways people publish index plays: in columns under any usual names, or one sentence to a line."""

import re
from collections.abc import Iterator, Sequence

from oddsmith.core import progress
from oddsmith.core.errors import InputError, quoted
from oddsmith.core.storage.columns import find_entries
from oddsmith.core.storage.sheets import Sheet
from oddsmith.core.storage.workbooks import check_read

MAX_ROWS = 5000

# For each meaning, what its column may be called, the likeliest names first.
_COLUMNS = {
    "hand": (
        "hand",
        "(your|my|player) (hand|total|cards)|players?|total|hands|you",
        "spot|situation|decision point|hand vs? .*",
    ),
    "kind": ("(hand )?(kind|type)",),
    "up": ("up", "(dealer )?(up ?card|card|shows|showing)|dealer( up)?|vs?|versus|against"),
    "action": (
        "action",
        "(action |play )?(at or above|at above|if above|above)( index)?",
        "do|move|deviation|decision|then|departure",
        "play",
    ),
    "index": (
        "index",
        "index (number|value)|indices|tc|true count|running count|rc|when|if|condition|threshold|trigger",
        "count",
    ),
    "direction": ("direction", "dir|op|operator|comparison|sign"),
}
# Each action, as a cell of its own may spell it.
_ACTIONS = {
    "insure": "insure|take(?: insurance| it)?|buy(?: insurance)?|yes|i|y",
    "decline": "decline|no insurance|no|n",
    "surrender": "surrender|surr?|sr|r[hsp]?",
    "split": "split|sp|p",
    "double": "double(?: down)?|dbl|dd|d[hs]?",
    "stand": "stand|stay|stick|st|s",
    "hit": "hit|draw|h",
}

# The parts of `16 vs 10: stand at 0 or higher`.
_ACTION_WORD = r"\b(?:insure|take|buy|decline|surrender|split|double(?: down)?|stand|stay|hit)\b"
_VERSUS = r"\s*(?:versus|against|vs\.?|(?<![a-z])v\.?(?![a-z])|(?<=[at])v(?=[\dat]))\s*(?:dealer(?:'s)? |an? (?=\w))?"
_UP = r"(?P<up>\d{1,2}(?:\.\d+)?|ace|ten|[atjqk])(?![a-z\d])"
_UP_TO_THE_UP_CARD = rf".*?(?:{_VERSUS}{_UP}|insur(?:ance|e))"
_BULLET = r"^(?:\d+[.)]|[-*•]) +"
_WHOLE_NUMBER = r"(?P<whole>[+-]?\d{1,4})(?:[.,]0+)?(?![.,]?\d)"

# What may stand around the number, once the filler is gone.
_AT_OR_ABOVE = r">=|=>|≥|\+|at or above|at least|from|(?:or|and|&) (?:more|higher|above|over|up|greater|better)"
_AT_OR_BELOW = r"<=|=<|≤|-|at or below|at most|(?:or|and|&) (?:less|lower|below|under|down|worse)"
_ABOVE = r">|above|over|(?:greater|more|higher) than"
_BELOW = r"<|below|under|(?:less|lower) than"
_FILLER = r"\b(?:if|when|the|a|is|of|at(?! or| least| most)|tc|rc|true|running|count|index)(?![a-z])|[:,;|()]"


def records_in(sheets: Sequence[Sheet]) -> Iterator[tuple[str, dict[str, str]]]:
    """Where each stands, and its hand, up, action, index and direction."""
    if sum(len(sheet.rows) for sheet in sheets) > MAX_ROWS:
        raise InputError(f"{sheets[0].name} is too long for a list of indices. Check that it is the right file.")
    entries = find_entries(sheets, _COLUMNS, _suffices)
    rows = _sentences(sheets) if entries is None else [(entry.where, entry.cells) for entry in entries]
    for where, cells in rows:
        plain_cells = {meaning: _plain(cell) for meaning, cell in cells.items()}
        try:
            yield where, _record(plain_cells)
        except InputError as error:
            raise InputError(f"{where}: {error}") from None


def _suffices(found: set[str]) -> bool:
    """Under `Play`, a list may hold the hand."""
    return "index" in found and bool(found & {"hand", "action"})


def _plain(cell: str) -> str:
    return re.sub("[–—−]", "-", cell.lower()).strip()[:200]


def _sentences(sheets: Sequence[Sheet]) -> list[tuple[str, dict[str, str]]]:
    """Lines such as `16 vs 10: stand at 0 or higher`."""
    found = []
    for sheet in sheets:
        for row in sheet.rows:
            where = f"{sheet.name}, line {row.line}"
            unruled = re.sub(r'["|\t;*]', " ", row.typed)
            text = re.sub(_BULLET, "", _plain(unruled))
            if row.comment or not re.search(r"\d", text):
                continue
            if spot := re.match(_UP_TO_THE_UP_CARD, text):
                check_read(row.cells, where)
                rest = text[spot.end() :]
                condition = re.sub(_ACTION_WORD, " ", rest, count=1)
                found.append((where, {"hand": spot.group(), "action": _action_word(rest), "index": condition}))
            elif _action_word(text):
                raise InputError(f"{sheet.name} has no header. Start it with hand,up,action,index,direction.")
            else:
                progress.note(f"{where}: took {quoted(row.typed.strip(), 40)} for a title or a note.")
    return found


def _action_word(text: str) -> str:
    """The first in the text, or nothing."""
    word = re.search(_ACTION_WORD, text)
    return word.group() if word else ""


def _record(cells: dict[str, str]) -> dict[str, str]:
    if "hand" in cells:
        hand, action = cells["hand"], cells.get("action", "")
    else:  # one column holds both, as in `Stand 15 v T`
        hand, action = cells.get("action", ""), ""
    action = action or _action_word(hand)

    if re.search(r"insur|^ins\b", f"{hand} {action}"):
        hand, up = "insurance", "a"
        if action in ("", "insurance"):
            action = "insure"
    else:
        hand, up = _hand_and_up(hand, cells.get("up", ""), cells.get("kind", ""))

    if not action:
        raise InputError("it does not say what to do at the index. Add a column named action.")
    action = _action_name(action)
    index, direction = _condition(cells["index"], cells.get("direction", ""), action)
    return {"hand": hand, "up": up, "action": action, "index": index, "direction": direction}


def _hand_and_up(hand: str, up: str, kind: str) -> tuple[str, str]:
    """The hand's cell may also hold the action and the up card, or leave its kind to another."""
    hand = re.sub(rf"{_ACTION_WORD}(?: on| with)?|[()]", " ", hand).strip(" ,:")
    if not up:
        both = re.fullmatch(rf"(?P<hand>.+?){_VERSUS}{_UP}", hand)
        if both:
            hand, up = both["hand"].strip(" ,"), both["up"]
    if kind in ("soft", "pair") and hand.isdigit():
        hand = f"{kind} {hand}"
    return hand, up


def _action_name(typed: str) -> str:
    """One that is not known is passed on as it is, to be refused with the actions that its hand has."""
    for name, spellings in _ACTIONS.items():
        if re.fullmatch(spellings, typed):
            return name
    return typed


def _condition(typed: str, direction: str, action: str) -> tuple[str, str]:
    """As `>=` or `<` a whole count. Counts are whole, so above 3 is at or above 4."""
    number = re.search(_WHOLE_NUMBER, typed)
    around = re.sub(_WHOLE_NUMBER, " ", typed, count=1)
    if not number or re.search(r"\d", around):
        raise InputError(f"cannot read the index {quoted(typed)}. Give one whole number, like 3, TC >= 3 or 3+.")
    count = int(number["whole"])
    without_filler = re.sub(_FILLER, " ", f"{around} {direction}")
    words = " ".join(without_filler.split()).strip(" .")
    if re.fullmatch(_AT_OR_ABOVE, words):
        return str(count), ">="
    if re.fullmatch(_BELOW, words) or (words == "-" and count == 0):  # charts write 0- for any negative count
        return str(count), "<"
    if re.fullmatch(_ABOVE, words):
        return str(count + 1), ">="
    if re.fullmatch(_AT_OR_BELOW, words):
        return str(count + 1), "<"
    if words:
        raise InputError(f"cannot read the direction {quoted(words)}. Write >=, >, <= or <.")
    progress.note("Where an index has no direction, took a hit to apply below it, and any other play at or above it.")
    if action in ("hit", "decline"):
        return str(count), "<"
    return str(count), ">="
