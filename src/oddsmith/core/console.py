"""Printing where the encoding is narrow, as it is for redirected output on Windows."""

import codecs
import io
import sys
from typing import cast

_IN_ASCII = {
    "≥": ">=",
    "≤": "<=",
    "±": "+/-",
    "−": "-",
    "–": "-",
    "…": "...",
    "→": "->",
    "×": "x",
    "·": ".",
    "√": "sqrt ",
}


def spell_out_missing_signs() -> None:
    codecs.register_error("oddsmith", _spelled_out)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="oddsmith")


def _spelled_out(failure: UnicodeError) -> tuple[str, int]:
    error = cast(UnicodeEncodeError, failure)
    signs = error.object[error.start : error.end]
    return "".join(_IN_ASCII.get(sign, "?") for sign in signs), error.end
