"""Finding the class that is a submission's agent. The files are only read, since some may be scripts that run long."""

import ast
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from oddsmith.core.errors import InputError, either, unknown
from oddsmith.core.player import Interface

ACT_ARGUMENTS = 2
# In the name of a file or a class, what marks it as something kept for comparison.
_SPARE_WORDS = {"old", "original", "backup", "baseline", "copy", "starter", "skeleton", "test", "tests"}


@dataclass(frozen=True, eq=False)
class Definition:
    """A class or a function at the top of a file."""

    file: Path  # within the submission
    node: ast.ClassDef | ast.FunctionDef

    @property
    def name(self) -> str:
        return self.node.name

    @property
    def bases(self) -> set[str]:
        return {ast.unparse(base).rpartition(".")[2] for base in getattr(self.node, "bases", ())}

    @property
    def methods(self) -> dict[str, ast.FunctionDef]:
        return {node.name: node for node in self.node.body if isinstance(node, ast.FunctionDef)}

    def names_used(self) -> set[str]:
        nodes = list(ast.walk(self.node))
        plain = {node.id for node in nodes if isinstance(node, ast.Name)}
        return plain | {node.attr for node in nodes if isinstance(node, ast.Attribute)}

    def __str__(self) -> str:
        return f"{self.file.as_posix()}:{self.name}"


class Found(NamedTuple):
    agent: Definition
    rivals: list[Definition]  # that might as well have been meant
    uses_interface: bool


def find_agent(folder: Path, interface: Interface | None, wanted: str | None) -> Found:
    """`wanted` is the name of the class, if the teacher gave one."""
    acting = {"act": ACT_ARGUMENTS}
    if interface:
        acting[interface.acts_by] = interface.arguments
    definitions = list(_definitions_in(folder, acting))
    agents = _agents_among(definitions, acting, interface)
    if not agents:
        raise InputError(f"No class in it has a method {either(acting)}. Subclass oddsmith.Player, and write act.")

    if wanted is not None:
        if not any(agent.name == wanted for agent in agents):
            raise unknown("agent", wanted, [agent.name for agent in agents], "It has no class of that name that plays.")
        agents = [agent for agent in agents if agent.name == wanted]
    given = interface.given if interface else ()
    agents = _those_that(agents, lambda agent: agent.name not in given)
    agents = _those_that(agents, lambda agent: _takes_the_arguments(agent, acting))
    agents = _those_that(agents, lambda agent: not _looks_spare(agent))
    agents = _not_helpers(agents, definitions)

    skeleton = interface.skeleton if interface else None
    likeliest = _those_that(agents, lambda agent: agent.name != skeleton)
    chosen = max(likeliest, key=lambda agent: (-len(agent.file.parts), agent.node.lineno))
    uses_interface = interface is not None and any(interface.acts_by in one.methods for one in definitions)
    return Found(chosen, [agent for agent in agents if agent is not chosen], uses_interface)


def _definitions_in(folder: Path, acting: dict[str, int]) -> Iterator[Definition]:
    """A file that Python cannot read is passed over, unless it seems to hold an agent or is the only one."""
    files = sorted(path for path in folder.rglob("*") if path.suffix.lower() == ".py" and path.is_file())
    if not files:
        raise InputError("It holds no .py file. Hand in the agent's Python source.")
    for file in files:
        name = file.relative_to(folder)
        source = file.read_bytes()
        try:
            tree = ast.parse(source)
        except (SyntaxError, ValueError) as error:
            if len(files) == 1 or re.search(rf"def\s+({'|'.join(acting)})\b".encode(), source):
                raise _unreadable(name, error) from None
            continue
        latest = {node.name: node for node in tree.body if isinstance(node, ast.ClassDef | ast.FunctionDef)}
        for node in latest.values():
            yield Definition(name, node)


def _unreadable(file: Path, error: Exception) -> InputError:
    line = getattr(error, "lineno", None)
    where = f"{file.as_posix()}, line {line}" if line else file.as_posix()
    return InputError(f"{where}: {type(error).__name__}: {getattr(error, 'msg', error)}. Fix it and run again.")


def _agents_among(
    definitions: list[Definition], acting: dict[str, int], interface: Interface | None
) -> list[Definition]:
    """The classes that choose actions, and those that inherit from one."""
    classes = [one for one in definitions if isinstance(one.node, ast.ClassDef) and "Learner" not in one.bases]
    players = {"Player"}
    if interface:
        players |= {*interface.given, interface.skeleton}
    while True:
        agents = [one for one in classes if one.bases & players or one.methods.keys() & acting]
        names = {agent.name for agent in agents}
        if names <= players:
            return agents
        players |= names


def _those_that(agents: list[Definition], fits: Callable[[Definition], bool]) -> list[Definition]:
    """Or all, if none does."""
    return list(filter(fits, agents)) or agents


def _takes_the_arguments(agent: Definition, acting: dict[str, int]) -> bool:
    """A tree's node or a network may have a method of the same name."""
    own = {name: method.args for name, method in agent.methods.items() if name in acting}
    for name, arguments in own.items():
        after_self = len(arguments.posonlyargs) + len(arguments.args) - 1
        if arguments.vararg or after_self >= acting[name]:
            return True
    return not own


def _looks_spare(agent: Definition) -> bool:
    words = re.findall(r"[A-Z]?[a-z]+", str(agent))
    return any(word.lower() in _SPARE_WORDS for word in words)


def _not_helpers(agents: list[Definition], definitions: list[Definition]) -> list[Definition]:
    """A base class, or a player for rollouts, is used by another agent and does not use that one in turn."""
    uses: dict[str, set[str]] = {}
    for definition in definitions:
        uses.setdefault(definition.name, set()).update(definition.names_used())
    reached = {agent.name: _all_used_by(agent.name, uses) for agent in agents}

    def is_helper(name: str) -> bool:
        return any(name in used and user not in reached[name] for user, used in reached.items())

    return _those_that(agents, lambda agent: not is_helper(agent.name))


def _all_used_by(name: str, uses: dict[str, set[str]]) -> set[str]:
    reached = {name}
    waiting = [name]
    while waiting:
        new = (uses[waiting.pop()] & uses.keys()) - reached
        reached |= new
        waiting += new
    return reached
