"""JSON as people write it down. It forgives what pasting from a document or from Python leaves behind."""

import json
import re

from oddsmith.core.errors import InputError
from oddsmith.core.storage.files import PathLike, read_text

_OTHER_QUOTES = re.compile("[“”']")
_COMMENT_OR_FENCE = re.compile(r"(?m)^\s*(#|//|```).*$")
_TRAILING_COMMA = re.compile(r",(\s*[\]}])")


def read_pasted_json(source: PathLike, what: str) -> object:
    """From the text itself or from a file. `what` names it in a refusal."""
    is_inline = str(source).lstrip().startswith("{")
    text = str(source) if is_inline else read_text(source)
    text = _OTHER_QUOTES.sub('"', text)
    text = _COMMENT_OR_FENCE.sub("", text)
    text = _TRAILING_COMMA.sub(r"\1", text)
    try:
        return json.loads(text, object_pairs_hook=_refusing_repeats)
    except (ValueError, RecursionError) as error:
        raise InputError(f"The {what} is not valid JSON: {str(error).rstrip('.')}. Correct it.") from None


def _refusing_repeats(pairs: list[tuple[str, object]]) -> dict[str, object]:
    by_key = dict(pairs)
    if len(by_key) < len(pairs):
        raise ValueError("a key is given twice")
    return by_key
