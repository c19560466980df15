"""Programs are written against data/surface.txt. Its lines may grow, and nothing in them may go or change."""

from tests import surface
from tests.support import DATA


def test_the_public_surface_is_the_listed_one():
    found = [*surface.python_names(), *surface.commands(), *surface.routes()]
    assert found == (DATA / "surface.txt").read_text(encoding="utf-8").splitlines()
