"""All that the page may offer."""

from oddsmith.web.models import Catalogue, Setting
from oddsmith.web.view import views
from oddsmith.workbench.loading import load_kit
from oddsmith.workbench.players.lookup import usual_players
from oddsmith.workbench.players.names import built_in_method_settings
from oddsmith.workbench.sessions.tree import LIMITS
from oddsmith.workbench.specs import GameSpec


def catalogue(more_players: list[str]) -> Catalogue:
    players = {}
    of_games = {}
    for name, view in views().items():
        players[name] = ["human", *usual_players(load_kit(GameSpec(view.sample_game))), *more_players]
        of_games.update(view.catalogue())
    methods = {}
    for name, settings in built_in_method_settings().items():
        methods[name] = [Setting(**one._asdict()) for one in settings.described()]
    return Catalogue(players=players, methods=methods, bets=LIMITS, **of_games)
