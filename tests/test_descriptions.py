"""Every public name has a real description in its own place in the manual, and the manual describes nothing else.

A command's options are rows of its section of commands.md, or else shared options that the section lists. The arguments
of any other name are rows of its section of python.md. A result's fields are rows of the section to which "It returns"
links, and those of a record inside it are where its field's row links. The web's routes are described by /openapi.json.
"""

import inspect
import re
from typing import get_type_hints

import pytest

from oddsmith.workbench.results.base import GameResult
from tests import surface
from tests.reference import code_in, first_link, is_description, place_of, read_pages, sections_of

SHARED_OPTIONS = "commands.md#shared-options"
SHARED_FIELDS = "results.md#shared-fields"
CURVE_POINT = "results.md#a-point-of-a-learning-curve"  # a plain dictionary, with no type to hold its rows against

PAGES = read_pages()
SECTIONS = sections_of(PAGES)
COMMANDS = surface.command_line()
PUBLIC = surface.public_things()


def function_of(command):
    """None if only the command line has it."""
    return PUBLIC.get("oddsmith." + command.replace("-", "_"))


def has_a_command(name):
    return any(PUBLIC[name] is function_of(command) for command in COMMANDS)


def home_of(name):
    """The place of a Python name's own section."""
    if has_a_command(name):
        return place_of("commands.md", name.removeprefix("oddsmith.").replace("_", "-"))
    return place_of("python.md", name)


def typed_as(option):
    """Its flags, or for a positional argument its words in capitals."""
    if option.param_type_name == "argument":
        return re.findall(r"[A-Z]+", option.metavar)
    return [*option.opts, *option.secondary_opts]


def shared_options_of(section):
    return code_in(section.prose.partition("Shared options:")[2].partition(".")[0])


def place_of_option(command, typed, sections):
    own = place_of("commands.md", command)
    return SHARED_OPTIONS if typed in shared_options_of(sections[own]) else own


def shows_default(row, default):
    """Only a number or a text can be compared. The other defaults are put in words."""
    if isinstance(default, bool) or not isinstance(default, int | float | str):
        return True
    first_word = row["Default"].replace(",", "").partition(" ")[0]
    return default == "" or str(default) in (first_word, row["Default"].strip('`"'))


class Check:
    """Holds the pages against the code. `faults` lists what is wrong with them, a line each."""

    def __init__(self, pages):
        self.sections = sections_of(pages)
        self.faults = []
        self.existing = set()  # the (place, name) of each row that the pages may have
        for command in COMMANDS:
            self.check_command(command)
        for name, thing in PUBLIC.items():
            if not has_a_command(name):
                self.check_python_name(name, thing)
            if inspect.isfunction(thing):
                self.check_result(home_of(name), thing)
        self.check_nothing_else()

    def check_command(self, command):
        place = place_of("commands.md", command)
        if not self.check_section(place, command):
            return
        taken = [typed for option in COMMANDS[command].params for typed in typed_as(option)]
        for typed in taken:
            self.check_row(place_of_option(command, typed, self.sections), typed)
        for typed in shared_options_of(self.sections[place]):
            if typed not in taken:
                self.faults.append(f"{place} describes {typed}, which does not exist")

    def check_python_name(self, name, thing):
        place = home_of(name)
        if not self.check_section(place, name):
            return
        for argument in surface.arguments_of(thing):
            self.check_row(place, argument)
        if inspect.isclass(thing):
            self.existing |= {(place, member) for member in dir(thing)}

    def check_result(self, place, function):
        if place in self.sections:
            prose = " ".join(self.sections[place].prose.split())
            link = first_link(prose.partition("It returns")[2], place)
            self.check_fields(link, get_type_hints(function).get("return"), f"the result of {place}")

    def check_fields(self, place, hint, what):
        """Those of any records that this type holds, at any depth."""
        for record in surface.records_in(hint):
            if place not in self.sections:
                self.faults.append(f"No link leads to the fields of {what}")
                return
            self.existing |= {(place, member) for member in dir(record)}
            for name, inner in surface.fields_of(record).items():
                is_shared = issubclass(record, GameResult) and name in ("rules", "deck")
                if row := self.check_row(SHARED_FIELDS if is_shared else place, name):
                    self.check_fields(first_link(row["Meaning"], place), inner, f"{name} in {place}")

    def check_section(self, place, name):
        """Returns whether it is there."""
        section = self.sections.get(place)
        opening = section.prose.strip().partition("\n\n")[0] if section else ""
        if not is_description(opening, name):
            self.faults.append(f"{place} does not open by describing {name}")
        return section is not None

    def check_row(self, place, name):
        """Returns the row, if it is there."""
        self.existing.add((place, name))
        row = self.sections[place].rows.get(name)
        if row is None:
            self.faults.append(f"{place} has no row for {name}")
        return row

    def check_nothing_else(self):
        """Each row that the pages have is of something real, and describes it."""
        for place, section in self.sections.items():
            if section.heading.startswith("oddsmith") and section.heading not in (*surface.MODULES, *PUBLIC):
                self.faults.append(f"{place} describes {section.heading}, which does not exist")
            for name, row in section.rows.items():
                if (place, name) not in self.existing and place != CURVE_POINT:
                    self.faults.append(f"{place} describes {name}, which does not exist")
                if not is_description(row["Meaning"], name):
                    self.faults.append(f"{place} only mentions {name}")


def test_every_name_is_described_in_its_place():
    assert Check(PAGES).faults == []


SLIM = "| `--slim` | `slim` | off | Saves a smaller file, which can play but cannot be trained any further. |\n"
ROUNDS_OF_TRAIN = "| `-n` | `n` | the method decides |"
NOBODY = "An engine's `mover` returns this constant when the round is over. Its value is −2."


@pytest.mark.parametrize(
    "old, new, fault",
    [
        (SLIM, "\nIt also takes `--slim`, which makes the saved file smaller.\n\n", "#train has no row for --slim"),
        (SLIM, "| `--slim` | `slim` | off | |\n", "#train only mentions --slim"),
        (SLIM, "| `--slim` | `slim` | off | Slim, slim, slim: see `one two three four five`. |\n", "mentions --slim"),
        (SLIM, SLIM + SLIM.replace("slim", "thin"), "#train describes --thin, which does not exist"),
        (ROUNDS_OF_TRAIN, "| | | |", "#train has no row for -n"),  # though other commands have one
        ("`--threads`, `--cluster`, `--json`.", "`--threads`, `--json`.", "#study has no row for --cluster"),
        ("`--deck`, `--force`, `--json`.", "`--deck`, `--seed`, `--force`, `--json`.", "#chart describes --seed"),
        ("| `ahead` |", "| |", "#a-meeting has no row for ahead"),
        ("[Who beat whom](#a-meeting)", "Who beat whom", "No link leads to the fields of meetings"),
        ("| `deck_seed` |", "| |", "#oddsmithgymblackjackenv has no row for deck_seed"),
        (NOBODY, "See `oddsmith.NOBODY`.", "does not open by describing oddsmith.NOBODY"),
    ],
)
def test_a_bare_mention_or_a_wrong_place_is_refused(old, new, fault):
    spoiled = {page: text.replace(old, new) for page, text in PAGES.items()}
    assert spoiled != PAGES, "The manual has been reworded. Give this case its new words."
    assert fault in "\n".join(Check(spoiled).faults)


def test_the_overview_and_the_usage_lines_name_every_command():
    page = PAGES["commands.md"]
    assert set(re.findall(r"(?m)^\| \[`([\w-]+)`\]\(#\1\)", page)) == set(COMMANDS)
    assert set(re.findall(r"(?m)^oddsmith ([\w-]+)", page)) == set(COMMANDS)


@pytest.mark.parametrize("command", COMMANDS)
def test_an_option_is_given_with_its_python_argument_and_its_default(command):
    arguments = surface.arguments_of(function_of(command))
    options = COMMANDS[command].params
    assert set(arguments) <= {option.name for option in options}
    for option in options:
        typed = typed_as(option)[0]
        row = SECTIONS[place_of_option(command, typed, SECTIONS)].rows[typed]
        if option.name in arguments:
            assert code_in(row["In Python"]) == [option.name], typed
        assert shows_default(row, arguments.get(option.name, option.default)), typed


def test_a_python_argument_is_given_with_its_default():
    for name, thing in PUBLIC.items():
        if not has_a_command(name):
            for argument, default in surface.arguments_of(thing).items():
                assert shows_default(SECTIONS[home_of(name)].rows[argument], default), f"{argument} of {name}"


def test_a_dictionary_of_choices_is_described_with_all_of_them():
    for name, thing in PUBLIC.items():
        if isinstance(thing, dict):
            assert set(thing) <= set(code_in(SECTIONS[home_of(name)].prose)), name


@pytest.mark.parametrize("command", COMMANDS)
def test_the_command_line_has_help_for_a_command_and_each_option(command):
    assert COMMANDS[command].help
    assert [option.name for option in COMMANDS[command].params if not option.help] == []


def has_own_docstring(thing):
    """`__doc__` is never inherited, but a dataclass or a named tuple makes one up from its fields."""
    return bool(thing.__doc__) and not thing.__doc__.startswith(f"{thing.__name__}(")


def test_every_function_and_class_has_a_docstring_of_its_own():
    lacking = [name for name, thing in PUBLIC.items() if callable(thing) and not has_own_docstring(thing)]
    assert lacking == []
