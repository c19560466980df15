"""The player `expert`: a search guided by a network."""

from functools import partial

from oddsmith.core.bot import Bot
from oddsmith.core.protocol import Game, Policy
from oddsmith.core.storage import saved
from oddsmith.methods.lookahead import LookaheadSettings, new_lookahead
from oddsmith.workbench.kit import Kit
from oddsmith.workbench.players.lookup import compiled_policy, player_named
from oddsmith.workbench.players.networks import SavedNetwork, read_network, shipped_file
from oddsmith.workbench.specs import PlayerSpec

EFFORT_A_SAMPLE = 10


def expert(player: PlayerSpec, kit: Kit) -> Bot:
    settings = LookaheadSettings.parse("expert", player.settings)
    file = shipped_file(kit) if settings.network == "network" else saved.load(settings.network)
    network = read_network(settings.network, file, kit.game)
    opponents = player_named(settings.opponents, kit)
    compiled_policy(opponents, "expert")
    make = partial(_lookahead, kit.game, settings, network, opponents)
    return Bot(player.text, make, effort=settings.samples * EFFORT_A_SAMPLE)


def _lookahead(game: Game, settings: LookaheadSettings, network: SavedNetwork, opponents: Bot) -> Policy:
    return new_lookahead(game, settings, network.make(), network.rewards, opponents.policy())
