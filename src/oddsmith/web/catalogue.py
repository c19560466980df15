"""All that the page may offer."""

from collections.abc import Mapping
from functools import cache

from oddsmith import games
from oddsmith.core.extras import missing_extra
from oddsmith.web.models import Catalogue, Offer, OwnGame, Setting
from oddsmith.web.own import Own
from oddsmith.web.store.runs import KeptRun
from oddsmith.web.view import GameView, view_name, views
from oddsmith.workbench.kit import Kit
from oddsmith.workbench.loading import load_kit
from oddsmith.workbench.players.lookup import usual_players
from oddsmith.workbench.players.methods import suitable_methods
from oddsmith.workbench.players.names import built_in_method_settings, players_of
from oddsmith.workbench.sessions.tree import LIMITS
from oddsmith.workbench.specs import GameSpec

_PERSON = Offer(name="human", group="", about="a person")
_OF_ANY_GAME = {
    "optimal": "perfect play",
    "random": "any legal move",
    "mcts": "a tree search",
    "flat-mc": "plays each move out many times",
    "expert": "looks ahead by expected values",
}


def catalogue(own: Own, trained: Mapping[str, KeptRun]) -> Catalogue:
    yours = [Offer(name=name, group="Yours", about="") for name in own.players]
    players = {}
    offers = {}
    of_games = {}
    for name, view in views().items():
        usual = _usual_offers(view)
        players[name] = [*(offer.name for offer in usual), *own.players, *trained]
        offers[name] = [*usual, *yours, *_trained_offers(name, trained)]
        of_games.update(view.catalogue())
    own_games = []
    for game, kit in own.games.items():
        theirs = [*_offers(kit, {}), *yours]
        own_games.append(OwnGame(game=game, name=kit.name, kind=view_name(kit), seats=kit.game.seats, offers=theirs))
    methods = {}
    for name, settings in built_in_method_settings().items():
        methods[name] = [Setting(**one._asdict()) for one in settings.described()]
    missing = missing_extra("deep", "jax", "optax")
    return Catalogue(
        players=players,
        methods=methods,
        bets=LIMITS,
        offers=offers,
        own_games=own_games,
        methods_for={name: _methods_for(view) for name, view in views().items()},
        missing=missing and f"No network can be trained: {missing}.",
        **of_games,
    )


@cache
def _usual_offers(view: GameView) -> list[Offer]:
    return _offers(load_kit(GameSpec(view.sample_game)), view.player_groups)


def _offers(kit: Kit, groups: Mapping[str, Mapping[str, str]]) -> list[Offer]:
    """Those in the groups come first, in their order."""
    group_of = {name: group for group, members in groups.items() for name in members}
    offers = [_PERSON]
    for name in dict.fromkeys([*group_of, *usual_players(kit)]):
        group = group_of.get(name, "Other players")
        about = groups.get(group, _OF_ANY_GAME).get(name, "")
        has_settings = players_of(kit)[name].settings is not None
        offers.append(Offer(name=name, group=group, about=about, has_settings=has_settings))
    return offers


def _trained_offers(game: str, trained: Mapping[str, KeptRun]) -> list[Offer]:
    offers = []
    for name, run in trained.items():
        if games.named_by(run.fields["request"]["game"]).name == game:
            offers.append(Offer(name=name, group="Trained here", about=run.fields["title"]))
    return offers


@cache
def _methods_for(view: GameView) -> list[str]:
    """Those that are installed, and can learn the game under some rules."""
    return suitable_methods(load_kit(GameSpec(view.simplest_game)).as_graded())
