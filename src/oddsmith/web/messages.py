"""Refusals as the page shows them: in plain words, and beside the field that is at fault."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from fastapi.exceptions import RequestValidationError

from oddsmith.core import progress
from oddsmith.core.errors import InputError
from oddsmith.web.models import MAX_UPLOAD, Problem
from oddsmith.web.view import views

TOO_LARGE = f"The upload is over the limit of {MAX_UPLOAD // 10**6} MB. Check that it is the right file."

# By the name that Pydantic gives to what is wrong.
_COMPLAINTS = {
    "greater_than": "must be over {gt:,.16g}",
    "greater_than_equal": "must be {ge:,.16g} or more",
    "less_than": "must be below {lt:,.16g}",
    "less_than_equal": "must be {le:,.16g} or less",
    "string_too_long": "may have up to {max_length:,} characters",
    "too_long": "may list up to {max_length:,}",
    "too_short": "must list at least {min_length:,}",
    "int_parsing": "must be a whole number",
    "int_parsing_size": "is too large",
    "int_from_float": "must be a whole number",
    "int_type": "must be a whole number",
    "float_parsing": "must be a number",
    "float_type": "must be a number",
    "finite_number": "must be a number",
    "string_type": "must be text",
    "literal_error": "must be {expected}",
    "missing": "is missing",
    "extra_forbidden": "is not known here",
}
_FIELD_NAMES = {"n": "number of rounds", "seconds": "time in seconds", "indices": "number of indices"}


class FieldError(InputError):
    def __init__(self, message: str, field: str) -> None:
        super().__init__(message)
        self.field = field


@contextmanager
def about_field(field: str) -> Iterator[None]:
    """What is refused within it is the fault of this field of the request."""
    try:
        yield
    except InputError as error:
        raise FieldError(str(error), field) from None


class _Listener(progress.Watcher):
    def __init__(self) -> None:
        super().__init__()
        self.notes: list[str] = []

    def note(self, text: str) -> None:
        if reworded(text) not in self.notes:
            self.notes.append(reworded(text))


@contextmanager
def hearing_notes() -> Iterator[list[str]]:
    """What Oddsmith assumes within it is listed for the page, and not printed in the server's terminal."""
    listener = _Listener()
    with progress.watched_by(listener):
        yield listener.notes


def reworded(message: str) -> str:
    """Many messages are written for the command line, and name its options."""
    for view in views().values():
        for typed, shown in view.rewordings.items():
            message = message.replace(typed, shown)
    return message.encode(errors="replace").decode()


def problem_of(error: Exception) -> Problem:
    if isinstance(error, RequestValidationError):
        return _problem_in_request(error.errors()[0])
    return Problem(detail=reworded(str(error)), field=getattr(error, "field", None))


def _problem_in_request(error: Mapping[str, Any]) -> Problem:
    """From the first of Pydantic's errors."""
    place = [str(part) for part in error["loc"][1:]]
    field = reworded(" ".join(place)) or None
    if place[-1:] == ["content"] and error["type"] == "string_too_long":
        return Problem(detail=TOO_LARGE, field=place[0])
    if field is None or error["type"] not in _COMPLAINTS:
        return Problem(detail=reworded(f"{field or 'The request'}: {error['msg']}."), field=field)
    complaint = _COMPLAINTS[error["type"]].format_map(error.get("ctx", {}))
    name = _FIELD_NAMES.get(field, field.replace("_", " "))
    return Problem(detail=f"The {name} {complaint}.", field=field)
