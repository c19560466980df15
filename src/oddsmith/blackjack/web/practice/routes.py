"""The routes of practice."""

import secrets
from collections.abc import Sequence
from typing import Annotated

from fastapi import APIRouter, Depends, HTTPException, Path, Request

from oddsmith.blackjack.web.practice.drill import Question, checked_answer
from oddsmith.blackjack.web.practice.models import AnswerIn, PracticeIn, SittingOut, Slip, Verdict
from oddsmith.blackjack.web.practice.sittings import ASKING, PICKING, Sitting, sitting_for
from oddsmith.core.errors import InputError
from oddsmith.core.storage import records
from oddsmith.web.messages import about_field
from oddsmith.web.models import SEED_BITS
from oddsmith.web.store.sittings import Asked, SittingStore

router = APIRouter(prefix="/api/practice", tags=["practice"])


def _store(request: Request) -> SittingStore:
    return SittingStore(request.app.state.store)


Store = Annotated[SittingStore, Depends(_store)]
SittingId = Annotated[str, Path(description="The id that the sitting was given when it was started.")]


@router.post("")
def start_sitting(given: PracticeIn, store: Store) -> SittingOut:
    """Begin a run of questions in one drill."""
    store.database.check_room()
    if given.seed is None:
        given.seed = secrets.randbits(SEED_BITS)
    found = sitting_for(given.model_dump_json())
    with found.lock:
        first = _next_item(store, found, [])
    assert first is not None
    return describe_sitting(store.add(given.drill, found.subject, found.title, given.model_dump(), first), store)


@router.get("/{sitting}")
def describe_sitting(sitting: SittingId, store: Store) -> SittingOut:
    """Give the question that is waiting, and the verdict on the last answer."""
    found = _find(store, sitting)
    with found.lock, records.reading("This practice record"):
        questions = store.questions(sitting)
        (record,) = store.listed(only=sitting)
        answered = [asked for asked in questions if asked.given is not None]
        number = len(answered)
        slips = [Slip(**asked._asdict()) for asked in answered if not asked.is_right]
        return SittingOut(
            record=record,
            request=found.given.model_copy(update={"seed": None}),
            number=number,
            length=found.drill.length,
            question=_question(found, questions, number).shown if number < len(questions) else None,
            last=_verdict(found, questions, number - 1) if answered else None,
            slips=sorted(slips, key=lambda slip: -slip.cost),
            card=found.card,
            how_to_count=found.how_to_count,
        )


@router.post("/{sitting}/answers")
def answer(sitting: SittingId, given: AnswerIn, store: Store) -> SittingOut:
    """Answer a question. The response marks the answer and holds the next question."""
    found = _find(store, sitting)
    with found.lock:
        questions = store.questions(sitting)
        if given.number >= len(questions):
            raise InputError("That question has not been asked. Reload the page.")
        if questions[given.number].given is None:
            question = _question(found, questions, given.number)
            with about_field("answer"):
                typed = checked_answer(given.answer.strip(), question.shown.choices)
            marking = question.mark(typed)
            answered = Asked(questions[given.number].item, typed, marking.is_right, marking.cost)
            store.answer(sitting, given.number, answered, _next_item(store, found, [*questions[:-1], answered]))
    return describe_sitting(sitting, store)


@router.delete("/{sitting}", status_code=204)
def delete_sitting(sitting: SittingId, store: Store) -> None:
    """Delete a sitting, with all its answers."""
    store.delete(sitting)


def _find(store: SittingStore, sitting: str) -> Sitting:
    with records.reading("This practice record"):
        request = store.request(sitting)
        if request is None:
            raise HTTPException(404, "That practice has been deleted. Start another.")
        return sitting_for(PracticeIn(**request).model_dump_json())


def _next_item(store: SittingStore, found: Sitting, history: Sequence[Asked]) -> str | None:
    """The last of the `history` is not yet in the store."""
    if len(history) == found.drill.length:
        return None
    record = [*store.answers_about(found.subject, found.given.drill), *history[-1:]]
    return found.drill.next_item(history, record, found.stream(len(history), PICKING))


def _question(found: Sitting, questions: Sequence[Asked], number: int) -> Question:
    return found.drill.question(questions[number].item, questions[:number], found.stream(number, ASKING))


def _verdict(found: Sitting, questions: Sequence[Asked], number: int) -> Verdict:
    item, given, _, _ = questions[number]
    marking = _question(found, questions, number).mark(str(given))
    return Verdict(number=number, item=item, given=str(given), **marking._asdict())
