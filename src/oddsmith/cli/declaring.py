"""From a Python function, whose parameters carry their `Option`s, to a command of the command line."""

import inspect
from inspect import Parameter
from typing import TYPE_CHECKING, Annotated, cast

import typer

from oddsmith.cli.catalogue import name_of, option_of
from oddsmith.workbench.options import Command, Option, Usual

if TYPE_CHECKING:
    from oddsmith.workbench.results.base import Result

_JSON = Parameter(
    "json", Parameter.KEYWORD_ONLY, default=False, annotation=Annotated[bool, Option("Print one JSON object.")]
)


def add_command(app: typer.Typer, command: Command) -> None:
    function = command.function
    parameters = list(inspect.signature(function).parameters.values())

    def run(**typed: object) -> None:
        arguments: list[object] = []
        keywords = {}
        for parameter in parameters:
            value = _as_passed(parameter, typed[parameter.name])
            if parameter.kind is Parameter.KEYWORD_ONLY:
                keywords[parameter.name] = value
            elif parameter.kind is Parameter.VAR_POSITIONAL:
                arguments += value if isinstance(value, list) else []
            else:
                arguments.append(value)
        result = function(*arguments, **keywords)
        if command.has_result:
            from oddsmith.cli.printing import show  # only now, so that `--help` need not wait for NumPy

            show(cast("Result", result), bool(typed["json"]))

    declared = [*parameters, _JSON] if command.has_result else parameters
    run.__signature__ = inspect.Signature([_for_typer(one) for one in declared])  # type: ignore[attr-defined]
    app.command(name_of(command), help=_summary_of(command))(run)


def add_name_only(app: typer.Typer, command: Command) -> None:
    """For a command that may be listed or suggested, but will not be run."""
    app.command(name_of(command), help=_summary_of(command))(lambda: None)


def _summary_of(command: Command) -> str:
    first_line, _, _ = (inspect.getdoc(command.function) or "").partition("\n")
    return first_line


def _as_passed(parameter: Parameter, typed: object) -> object:
    option = option_of(parameter)
    if typed is None and isinstance(parameter.default, Usual):
        return parameter.default
    if option.joined_by is not None and isinstance(typed, list):
        return option.joined_by.join(typed)
    if option.if_absent is not None and not typed:
        return option.if_absent
    return typed


def _for_typer(parameter: Parameter) -> Parameter:
    option = option_of(parameter)
    takes_the_rest = parameter.kind is Parameter.VAR_POSITIONAL
    kind: object = bool if isinstance(parameter.default, bool) else option.typed_as
    default = parameter.default
    if isinstance(default, Usual) or (takes_the_rest and not option.required):
        default = None
    elif kind is str and default not in (None, Parameter.empty):
        default = str(default)

    if parameter.kind is Parameter.KEYWORD_ONLY:
        info = typer.Option(
            *_flags(parameter, option),
            help=option.help,
            rich_help_panel=option.panel,
            min=option.least,
            max=option.most,
        )
    else:
        info = typer.Argument(help=option.help, metavar=option.metavar)
    several = takes_the_rest or option.repeats or option.joined_by is not None
    if several:
        kind = list[str]
    return Parameter(parameter.name, Parameter.KEYWORD_ONLY, default=default, annotation=Annotated[kind, info])


def _flags(parameter: Parameter, option: Option) -> list[str]:
    """None leaves it to Typer, which gives a switch its opposite too."""
    if option.flag is not None:
        return [option.flag]
    if parameter.default is False:
        return ["--" + parameter.name.replace("_", "-")]
    return []
