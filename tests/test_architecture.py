"""What import-linter cannot say about the shape of the source. Its own contracts are in pyproject.toml."""

import ast
import graphlib
import re
import subprocess
import sys

import grimp
import pytest

from tests.support import ROOT

PACKAGE = ROOT / "src" / "oddsmith"
GAME_WORDS = re.compile(r"blackjack|las ?vegas", re.IGNORECASE)


def sources(*folders):
    for folder in folders:
        for path in sorted((PACKAGE / folder).rglob("*.py")):
            yield path.relative_to(PACKAGE).as_posix(), path.read_text(encoding="utf-8")


def calls_of(name, text):
    calls = (node for node in ast.walk(ast.parse(text)) if isinstance(node, ast.Call))
    return [call for call in calls if isinstance(call.func, ast.Name) and call.func.id == name]


def test_no_module_imports_itself_by_way_of_others():
    graph = grimp.build_graph("oddsmith", cache_dir=None)
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    assert len(list(graphlib.TopologicalSorter(imports).static_order())) == len(imports) > 100


def test_the_layers_below_the_games_name_none():
    assert [name for name, text in sources("methods", "workbench", "cli", "web") if GAME_WORDS.search(text)] == []


def test_only_a_games_own_folder_asks_whether_something_is_that_game():
    for name, text in sources("."):
        for call in calls_of("isinstance", text):
            for word in GAME_WORDS.findall(ast.unparse(call.args[1])):
                assert name.startswith(f"{word.lower()}/"), f"{name}, line {call.lineno}"


def test_nothing_passes_its_locals_along():
    assert [name for name, text in sources(".") if calls_of("locals", text)] == []


@pytest.mark.parametrize(
    "code, unwanted",
    [
        ("import oddsmith.cli.app", ["numpy", "numba", "pydantic"]),
        ("oddsmith.solve('1D')", ["oddsmith.lasvegas", "pydantic"]),
        ("oddsmith.simulate('lasvegas', 'greedy', 'random', n=2)", ["oddsmith.blackjack"]),
    ],
)
def test_only_what_is_used_is_imported(code, unwanted):
    script = f"import sys, oddsmith\n{code}\nprint([name for name in {unwanted} if name in sys.modules])"
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.stdout == "[]\n", done.stderr
