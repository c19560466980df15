"""Reading commands' declarations, with no library loaded."""

from collections.abc import Sequence
from inspect import Parameter
from typing import get_args

from oddsmith import games
from oddsmith.core.lazy import imported
from oddsmith.workbench.options import Command, Option


def own_commands() -> list[Command]:
    """Those that only one of the built-in games has."""
    listed: list[Command] = []
    for game in games.BUILT_IN:
        if game.commands is not None:
            own: Sequence[Command] = imported(game.commands)
            listed += own
    return listed


def name_of(command: Command) -> str:
    return command.function.__name__.replace("_", "-")


def option_of(parameter: Parameter) -> Option:
    _, option = get_args(parameter.annotation)
    return option
