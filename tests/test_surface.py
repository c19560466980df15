"""Programs are written against these names. They may be added to, and never changed."""

import oddsmith


def test_public_names():
    assert oddsmith.__all__ == [
        "InputError",
        "advise",
        "compare",
        "grade",
        "replay",
        "simulate",
        "solve",
        "train",
    ]
    assert all(getattr(oddsmith, name).__doc__ for name in oddsmith.__all__)
