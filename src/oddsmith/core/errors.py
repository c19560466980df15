"""The one error that bad input raises, and helpers that word it."""

from collections.abc import Iterable


class InputError(ValueError):
    """Bad input. The message is one line that names the cause and the fix."""


class Interruption(InputError):
    """The work was sound, but what it ran on went away. A job keeps what it has done."""


def quoted(text: object, longest: int = 60) -> str:
    """A user's text made fit for a one-line message."""
    shown = str(text)
    return repr(shown if len(shown) <= longest else shown[: longest - 1] + "…")


def printable(text: str, instead: str = "?") -> str:
    """A name from a user's file must not steer a terminal, or break a line."""
    return "".join(letter if letter.isprintable() else instead for letter in text)


def nearest(typed: str, known: Iterable[str], likeness: float = 0.6) -> str | None:
    """What was probably meant, if any is alike enough. A likeness of 1 means the same."""
    import difflib  # slow to import

    near = difflib.get_close_matches(typed, known, n=1, cutoff=likeness)
    return near[0] if near else None


def unknown(kind: str, name: object, known: Iterable[str], fix: str = "") -> InputError:
    """The error for a name that is not among `known`, with the nearest one suggested."""
    names = {option.lower(): option for option in known}
    near = nearest(str(name).lower()[:60], names)
    hint = f" Did you mean {names[near]}?" if near else ""
    return InputError(f"Unknown {kind} {quoted(name)}.{hint} {fix or 'Use ' + either(names.values()) + '.'}")


def needs_game(job: str, wanted: str, given: str) -> InputError:
    return InputError(f"{job} needs {wanted}, and {given} is another game. Try `oddsmith simulate`.")


def either(options: Iterable[str]) -> str:
    *rest, last = list(options) or ["none"]
    return f"{', '.join(rest)} or {last}" if rest else last
