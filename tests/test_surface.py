"""Programs are written against these names. They may be added to, and never changed."""

from importlib import import_module

import pytest

from tests.support import ROOT

SURFACE = {
    "oddsmith": """advise chart compare count evolve_count grade mdp replay simulate solve study train tune
        CHANCE NOBODY Game InputError Player compiled""",
    "oddsmith.genetic": "CROSSOVERS SELECTIONS Evolved Generation evolve",
    "oddsmith.gym": "BlackjackEnv LasVegasEnv grade_policy lasvegas_env",
    "oddsmith.classroom": """Action BasicStrategyPlayer Card ConsolePlayer Game MCTSPlayer MCTS_N Player RolloutPlayer
        TimidPlayer deck_types generate_deck get_value same_rank same_value""",
}


@pytest.mark.parametrize("name", SURFACE)
def test_public_names_are_listed_and_documented(name):
    module, manual = import_module(name), "".join(page.read_text() for page in (ROOT / "docs").glob("*.md"))
    assert set(module.__all__) == set(SURFACE[name].split())
    assert [item for item in module.__all__ if not hasattr(module, item) or item not in manual] == []
