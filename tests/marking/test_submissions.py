"""Unpacking a submission, and finding its agent."""

import struct

import pytest

from oddsmith import InputError
from oddsmith.blackjack.kit import CLASSROOM as INTERFACE
from oddsmith.workbench.marking import submissions
from oddsmith.workbench.marking.finding import find_agent
from oddsmith.workbench.marking.unpacking import unpack
from tests.marking.agents import CLASSROOM, WHOLE_COPY, hits_below, write_zip
from tests.support import write_files

MINE = hits_below(15)


def another(name, base="Player"):
    return f"\nclass {name}({base}):\n def get_action(self, cards, actions, dealer_cards): pass\n"


@pytest.mark.parametrize(
    "files, agent, rivals",
    [
        ({"a.py": CLASSROOM}, "a.py:Mine", []),
        ({"a.py": WHOLE_COPY}, "a.py:MCTSPlayer", []),
        ({"a.py": WHOLE_COPY + another("OriginalMCTS")}, "a.py:MCTSPlayer", []),
        ({"a.py": WHOLE_COPY + another("Better", "MCTSPlayer")}, "a.py:Better", []),
        ({"course.py": WHOLE_COPY, "b.py": another("Bold")}, "b.py:Bold", ["course.py:MCTSPlayer"]),
        ({"a.py": MINE + "class Tuned(Mine): pass"}, "a.py:Tuned", []),
        ({"a.py": MINE + "class Net:\n def act(self, x): pass"}, "a.py:Mine", []),
        ({"a.py": MINE + "class Q(oddsmith.Learner):\n def act(self, seen, mask): pass"}, "a.py:Mine", []),
        ({"a.py": MINE, "a_old.py": MINE, "test_a.py": MINE, "plots.py": "print 1"}, "a.py:Mine", []),
        ({"a.py": MINE.replace("Mine", "Player")}, "a.py:Player", []),
        ({"a.py": MINE + MINE.replace("Mine", "Second")}, "a.py:Second", ["a.py:Mine"]),
        ({"a.py": MINE + MINE}, "a.py:Mine", []),
        ({"a.py": "class Lazy(BasicStrategyPlayer): pass"}, "a.py:Lazy", []),
        ({"A.PY": "\ufeff" + MINE.replace("\n", "\r\n")}, "A.PY:Mine", []),
    ],
)
def test_the_agent_is_found(files, agent, rivals, tmp_path):
    write_files(tmp_path, files)
    found = find_agent(tmp_path, INTERFACE, None)
    assert (str(found.agent), list(map(str, found.rivals))) == (agent, rivals)


def test_a_named_class_is_taken_whatever_else_is_there(tmp_path):
    write_files(tmp_path, {"a.py": WHOLE_COPY})
    assert find_agent(tmp_path, INTERFACE, "TimidPlayer").agent.name == "TimidPlayer"
    with pytest.raises(InputError, match="Did you mean MCTSPlayer"):
        find_agent(tmp_path, INTERFACE, "MctsPlayer")


@pytest.mark.parametrize(
    "files, words",
    [
        ({"report.pdf": ""}, "no .py file"),
        ({"course.py": WHOLE_COPY, "mine.py": another("Mine") + "("}, "mine.py, line 4: SyntaxError"),
        ({"a.py": "class Q(oddsmith.Learner):\n def act(self, seen, mask): pass"}, "Subclass oddsmith.Player"),
    ],
)
def test_a_missing_agent_is_explained(files, words, tmp_path):
    write_files(tmp_path, files)
    with pytest.raises(InputError, match=words):
        find_agent(tmp_path, INTERFACE, None)


@pytest.mark.parametrize("name", ["../out.py", "a/../../out.py", "..\\out.py", "/out.py", "C:\\out.py", "a/C:out.py"])
def test_a_zip_cannot_write_outside_its_folder(name, tmp_path):
    write_zip(tmp_path / "a.zip", {"agent.py": MINE, name: ""})
    with pytest.raises(InputError, match="outside its folder"):
        unpack(tmp_path / "a.zip", tmp_path / "copy")
    assert [path.name for path in tmp_path.rglob("*")] == ["a.zip"]


def test_a_zip_made_on_windows_keeps_its_folders(tmp_path):
    write_zip(tmp_path / "a.zip", {"lab\\": "", "lab\\agent.py": MINE})
    unpack(tmp_path / "a.zip", tmp_path / "copy")
    assert (tmp_path / "copy/lab/agent.py").read_text() == MINE


def test_a_zip_that_understates_its_size_unpacks_no_more_than_it_states(tmp_path):
    write_zip(tmp_path / "a.zip", {"zeros": bytes(1_234_567)})
    packed = (tmp_path / "a.zip").read_bytes()
    (tmp_path / "a.zip").write_bytes(packed.replace(struct.pack("<I", 1_234_567), struct.pack("<I", 10)))
    with pytest.raises(InputError, match="cannot be read"):
        unpack(tmp_path / "a.zip", tmp_path / "copy")
    assert (tmp_path / "copy/zeros").stat().st_size <= 10


def test_too_many_files_are_refused_but_clutter_does_not_count(tmp_path, monkeypatch):
    monkeypatch.setattr(submissions, "MOST_FILES", 2)
    write_files(tmp_path / "a", {"a.py": "", "b.py": "", ".git/x": "", "venv/y.py": "", "__pycache__/z": ""})
    unpack(tmp_path / "a", tmp_path / "copy")
    assert sorted(path.name for path in (tmp_path / "copy").iterdir()) == ["a.py", "b.py"]
    write_files(tmp_path / "a", {"c.py": ""})
    with pytest.raises(InputError, match="over 2 files"):
        unpack(tmp_path / "a", tmp_path / "copy")
