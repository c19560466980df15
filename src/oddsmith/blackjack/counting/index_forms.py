"""The ways people publish index plays: in columns under any usual names, or one sentence to a line."""

import re
from collections.abc import Iterator, Sequence

from oddsmith.core import progress
from oddsmith.core.errors import InputError, quoted
from oddsmith.core.storage.columns import find_entries
from oddsmith.core.storage.sheets import Sheet
from oddsmith.core.storage.workbooks import check_read

MAX_ROWS = 5000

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
_ACTIONS = {
    "insure": "insure|take(?: insurance| it)?|buy(?: insurance)?|yes|i|y",
    "decline": "decline|no insurance|no|n",
    "surrender": "surrender|surr?|sr|r[hsp]?",
    "split": "split|sp|p",
    "double": "double(?: down)?|dbl|dd|d[hs]?",
    "stand": "stand|stay|stick|st|s",
    "hit": "hit|draw|h",
}
_ACTION_WORD = r"\b(?:insure|take|buy|decline|surrender|split|double(?: down)?|stand|stay|hit)\b"
_VERSUS = r"\s*(?:versus|against|vs\.?|(?<![a-z])v\.?(?![a-z])|(?<=[at])v(?=[\dat]))\s*(?:dealer(?:'s)? |an? (?=\w))?"
_UP = r"(\d{1,2}(?:\.\d+)?|ace|ten|[atjqk])(?![a-z\d])"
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
    rows = [(where, cells) for where, cells, _ in entries] if entries is not None else _sentences(sheets)
    for where, cells in rows:
        try:
            yield where, _record({meaning: _plain(cell) for meaning, cell in cells.items()})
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
            text = re.sub(r"^(?:\d+[.)]|[-*•]) +", "", _plain(re.sub(r'["|\t;*]', " ", row.typed)))
            spot = re.match(rf".*?(?:{_VERSUS}{_UP}|insur(?:ance|e))", text)
            if row.comment or not re.search(r"\d", text):
                continue
            check_read(row.cells if spot else (), where)
            if spot:
                action = re.search(_ACTION_WORD, text[spot.end() :])
                rest = re.sub(_ACTION_WORD, " ", text[spot.end() :], count=1)
                found.append((where, {"hand": spot[0], "action": action[0] if action else "", "index": rest}))
            elif re.search(_ACTION_WORD, text):
                raise InputError(f"{sheet.name} has no header. Start it with hand,up,action,index,direction.")
            else:
                progress.note(f"{where}: took {quoted(row.typed.strip(), 40)} for a title or a note.")
    return found


def _record(cells: dict[str, str]) -> dict[str, str]:
    hand, up, action = (cells.get(meaning, "") for meaning in ("hand", "up", "action"))
    if "hand" not in cells:
        hand, action = action, ""
    if not action and (word := re.search(_ACTION_WORD, hand)):
        action = word[0]
    if re.search(r"insur|^ins\b", f"{hand} {action}"):
        hand, up, action = "insurance", "a", action if action not in ("", "insurance") else "insure"
    else:
        hand = re.sub(rf"{_ACTION_WORD}(?: on| with)?|[()]", " ", hand).strip(" ,:")
        if not up and (spot := re.fullmatch(rf"(.+?){_VERSUS}{_UP}", hand)):
            hand, up = spot[1].strip(" ,"), spot[2]
        if cells.get("kind") in ("soft", "pair") and hand.isdigit():
            hand = f"{cells['kind']} {hand}"
    if not action:
        raise InputError("it does not say what to do at the index. Add a column named action.")
    action = next((name for name, spellings in _ACTIONS.items() if re.fullmatch(spellings, action)), action)
    index, direction = _condition(cells["index"], cells.get("direction", ""), action)
    return {"hand": hand, "up": up, "action": action, "index": index, "direction": direction}


def _condition(typed: str, direction: str, action: str) -> tuple[str, str]:
    """As `>=` or `<` a whole count. Counts are whole, so above 3 is at or above 4."""
    number = re.search(r"[+-]?\d{1,4}(?:[.,]0+)?(?![.,]?\d)", typed)
    if not number or re.search(r"\d", typed[: number.start()] + typed[number.end() :]):
        raise InputError(f"cannot read the index {quoted(typed)}. Give one whole number, like 3, TC >= 3 or 3+.")
    count = int(re.split("[.,]", number[0])[0])
    words = f"{typed[: number.start()]} {typed[number.end() :]} {direction}"
    words = " ".join(re.sub(_FILLER, " ", words).split()).strip(" .")
    if re.fullmatch(_AT_OR_ABOVE, words):
        return str(count), ">="
    if re.fullmatch(_BELOW, words) or (words, count) == ("-", 0):  # charts write 0- for any negative count
        return str(count), "<"
    if re.fullmatch(_ABOVE, words):
        return str(count + 1), ">="
    if re.fullmatch(_AT_OR_BELOW, words):
        return str(count + 1), "<"
    if words:
        raise InputError(f"cannot read the direction {quoted(words)}. Write >=, >, <= or <.")
    progress.note("Where an index has no direction, took a hit to apply below it, and any other play at or above it.")
    return str(count), "<" if action in ("hit", "decline") else ">="
