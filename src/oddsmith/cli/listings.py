"""`methods`: the methods and players that have settings."""

from oddsmith.cli.printing import print_table, say
from oddsmith.core.pages import TextTable
from oddsmith.core.settings import Settings
from oddsmith.workbench.players.names import built_in_method_settings, built_in_player_settings


def list_methods() -> None:
    names_by_settings: dict[type[Settings], list[str]] = {}
    for name, settings in (built_in_method_settings() | built_in_player_settings()).items():
        names_by_settings.setdefault(settings, []).append(name)
    for settings, names in names_by_settings.items():
        say(", ".join(names), "bold")
        rows = []
        for one in settings.described():
            meaning = f"{one.help} ({', '.join(one.choices)})" if one.choices else one.help
            rows.append([one.name, one.default or "–", meaning])
        print_table(TextTable(["Setting", "Default", "Meaning"], rows, words=3))
    say("A method of your own is a subclass of oddsmith.Learner, named as file.py:Class.")
