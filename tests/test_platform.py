"""Consoles, disks and other releases of Numba. What is particular to Windows is simulated."""

import errno
import os
import stat
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement

import oddsmith
from oddsmith import InputError
from tests.support import ROOT, cli, command, write_files


@pytest.mark.parametrize("encoding", ["cp1252", "ascii"])
@pytest.mark.parametrize("words", [["methods"], ["count", "--help"]])
def test_a_narrow_console_gets_the_result(words, encoding):
    done = cli(*words, PYTHONIOENCODING=encoding)
    assert done.returncode == 0 and "ramp" in done.stdout


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="it needs a device that is always full")
@pytest.mark.parametrize("words", [["rules"], ["solve", "hitstick", "--json"]])
def test_output_that_cannot_be_written_is_one_line(words):
    with Path("/dev/full").open("w") as full:
        done = subprocess.run(command(*words), stdout=full, stderr=subprocess.PIPE, text=True)
    assert done.returncode == 2 and "no space" in done.stderr.splitlines()[-1] and "Traceback" not in done.stderr


@pytest.mark.skipif(sys.platform == "win32", reason="it needs a POSIX shell")
def test_a_closed_output_is_one_line():
    done = subprocess.run(["sh", "-c", '"$@" >&-', "sh", *command("rules")], capture_output=True, text=True)
    assert done.returncode == 2 and done.stderr.count("\n") == 1


@pytest.mark.parametrize("name", ["chart.xlsx", "report.pdf"])
def test_a_librarys_temporary_file_that_cannot_be_written_is_named(name, tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "gone"))
    with pytest.raises(InputError, match=f"Cannot write .*{name}"):
        if name.endswith("xlsx"):
            oddsmith.solve("hitstick", out=tmp_path / name)
        else:
            oddsmith.train("hitstick", "sarsa", n=1000, report=tmp_path / name)


@pytest.mark.skipif(sys.platform == "win32", reason="it has no modes")
def test_a_replaced_file_keeps_its_mode(tmp_path):
    (tmp_path / "chart.csv").touch(mode=0o600)
    oddsmith.solve("hitstick", out=tmp_path / "chart.csv", force=True)
    assert stat.S_IMODE((tmp_path / "chart.csv").stat().st_mode) == 0o600


def test_a_file_that_another_program_has_open_is_waited_for(tmp_path, monkeypatch):
    refusals = {"replace": 3, "unlink": 3}

    def busy(name, usual):
        def change(path, *args, **options):
            if refusals[name] and "checkpoint" in str((path, args)) and Path(*args[:1] or [path]).name[0] != ".":
                refusals[name] -= 1
                raise PermissionError(errno.EACCES, "Access is denied")
            return usual(path, *args, **options)

        return change

    for name in refusals:
        monkeypatch.setattr(os, name, busy(name, getattr(os, name)))
    oddsmith.train("hitstick", "sarsa", n=1000, out=tmp_path / "player")
    assert refusals == {"replace": 0, "unlink": 0} and [path.name for path in tmp_path.iterdir()] == ["player"]


def test_an_end_of_file_in_a_users_game_is_not_taken_for_ctrl_c(tmp_path):
    rare = "        if state['turn'] > 9: raise EOFError('no more')\n        return 1 << ROLL"
    source = (ROOT / "examples" / "pig.py").read_text().replace("        return 1 << ROLL", rare)
    write_files(tmp_path, {"pig.py": source})
    done = cli("simulate", "pig.py:pig", "random", "random", cwd=tmp_path)
    assert done.returncode == 2 and "EOFError" in done.stderr


def test_numba_has_an_upper_bound():
    needs = map(Requirement, tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"])
    (numba,) = [need for need in needs if need.name == "numba"]
    assert "0.68.1" in numba.specifier and "0.99" not in numba.specifier


def run_with_numba_changed(change, tmp_path):
    script = f"import numba, numba.core.codegen\n{change}\nimport oddsmith.core.masks as m\nprint(m.without_first(6))"
    env = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}
    return subprocess.run([sys.executable, "-c", script], env=env, capture_output=True, text=True)


def test_another_release_of_numba_takes_no_shortcuts(tmp_path):
    change = "numba.__version__ = '0.67.0'\ndel numba.core.codegen.JITCodeLibrary"
    assert run_with_numba_changed(change, tmp_path).stdout == "4\n"


def test_a_numba_that_lacks_what_kernels_need_is_named(tmp_path):
    done = run_with_numba_changed("del numba.core.typing.templates.make_overload_method_template", tmp_path)
    assert "Oddsmith cannot run on Numba" in done.stderr.splitlines()[-1]
