"""Every command prints and saves what it did when it was recorded. tests/recording.py holds the cases."""

import re
from difflib import unified_diff

import pytest

from tests.recording import BY_PROCESSOR, CASES, RECORDED, SLOW, recording_of, transcript_of
from tests.transcripts import same_line


def marked(name):
    return pytest.param(name, marks=pytest.mark.verify) if name in SLOW else name


def unwrapped_lines(transcript):
    """Where a list of JSON items is broken depends on the lengths of their numbers, and so on the last bits."""
    return re.sub(r", *\n *", ", ", transcript).splitlines()


@pytest.mark.parametrize("name", [marked(name) for name in CASES])
def test_the_output_is_as_recorded(name):
    recorded = unwrapped_lines(recording_of(name).read_text(encoding="utf-8"))
    found = unwrapped_lines(transcript_of(name))
    for at, (old, new) in enumerate(zip(recorded, found, strict=False)):
        if same_line(old, new):
            found[at] = old
    if found != recorded:
        changes = "\n".join(unified_diff(recorded, found, "recorded", "found", lineterm=""))
        pytest.fail(f"{changes}\nIf that is meant, run: python -m tests.recording {name}", pytrace=False)


def test_every_recording_has_its_case():
    assert {file.stem for file in RECORDED.iterdir()} == {*CASES, *(f"{name}.avx512" for name in BY_PROCESSOR)}


@pytest.mark.parametrize(
    "recorded, found, same",
    [
        ("ev: -0.020564847123456", "ev: -0.020564847123457", True),
        ("regret: 0.0", "regret: -3.4e-18", True),
        ("ev: -0.020564847", "ev: -0.020564848", False),
        ("seed 12345678901234", "seed 12345678901235", False),
        ("Value 1.50", "Value 1.5", False),
        ("Best: hit", "Best: stand", False),
    ],
)
def test_only_the_last_bits_may_differ(recorded, found, same):
    assert same_line(recorded, found) == same
