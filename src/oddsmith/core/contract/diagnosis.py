"""What went wrong in a user's compiled game, as their file, their line and a fix."""

import re
from pathlib import Path

from numba.core.errors import NumbaError

from oddsmith.core.contract.breaches import Breach, refuse
from oddsmith.core.errors import InputError
from oddsmith.core.protocol import AnyEngine
from oddsmith.core.user_code.blame import place, place_of
from oddsmith.core.user_code.libraries import is_users

_OR_PLAIN = "or remove @oddsmith.compiled to run it as plain Python"
# What Numba says, and what that means for a verb.
_COMPLAINTS = {
    r"NRT required|NRT.* not enabled|Only accept returning of array": (
        "a compiled verb cannot make a list, a dict or an array. Use a tuple, or an array that the engine holds"
    ),
    r"Untyped global name '(\w+)'": "Numba cannot use {0}. Make it a method of the class or a number",
    r"Unknown attribute '(\w+)'": "Numba finds nothing named {0} there. Check its spelling",
    r"Field '(\w+)' was not found": "the state has no field {0}. Check its spelling",
    r"(?i)can(?:no|')t unify": "a value has different types on different paths. Give it one type",
    r"Invalid use of getiter": "the items of a tuple must be of one type. Write all probabilities as floats",
    # `body` is not the user's: it is what Numba calls every compiled method.
    r">>> (?!body\()(\w+)\(": "Numba does not support {0} on these values. Write it another way",
}


def explain(engine: AnyEngine, error: Exception) -> None:
    """Raise a better error for one that came out of machine code in which a `Checked` engine took part."""
    if isinstance(error, InputError):
        return
    if isinstance(error, Breach):
        rule, answer = engine.breach[0].tolist()
        refuse(engine, rule, engine.broken_state[0], int(answer) if answer.is_integer() else answer)
    somewhere = place_of(engine.unchecked.start, with_line=False)
    if isinstance(error, NumbaError) or type(error).__module__.startswith("numba"):
        text = re.sub(r"\x1b\[[\d;]*m", "", str(error))
        raise InputError(f"{_line_in(text) or somewhere}: {_complaint_in(text)}, {_OR_PLAIN}.") from error
    raise InputError(
        f"{somewhere}: {type(error).__name__} in a compiled verb: {str(error)[:200].rstrip('.')}. "
        "Remove @oddsmith.compiled and run again to see the line."
    ) from error


def _line_in(text: str) -> str | None:
    """Numba tells of the deepest call first."""
    for match in re.finditer(r'File "(.+?)", line (\d+)|\bat ((?:[A-Za-z]:)?[/\\].+?\.py) \((\d+)\)', text):
        file, line = filter(None, match.groups())
        if Path(file).is_file() and is_users(Path(file).resolve()):
            return place(str(Path(file).resolve()), int(line))
    return None


def _complaint_in(text: str) -> str:
    for pattern, meaning in _COMPLAINTS.items():
        if found := list(re.finditer(pattern, text)):
            return meaning.format(*found[-1].groups())
    deepest = text.split("raised a specific error:")[-1]
    lines = [line.strip() for line in deepest.splitlines() if line.strip() and "Failed in nopython" not in line]
    return f"Numba cannot compile this ({lines[0][:150].rstrip('.')}). Write it more simply"
