"""`advise`: the value of each legal action in one position."""

from oddsmith.core.bot import Bot
from oddsmith.core.errors import InputError
from oddsmith.core.executor import Executor
from oddsmith.core.protocol import NOBODY
from oddsmith.core.rng import choose_seed
from oddsmith.core.rounds import Round
from oddsmith.methods.mcts import TreeSearch
from oddsmith.methods.search_tree import describe_tree
from oddsmith.workbench.kit import Kit
from oddsmith.workbench.kit_parts import Position
from oddsmith.workbench.loading import load_kit
from oddsmith.workbench.players.lookup import load_player
from oddsmith.workbench.players.searchers import evidence
from oddsmith.workbench.results.answers import Advice
from oddsmith.workbench.runner import Runner
from oddsmith.workbench.sessions.hints import hint
from oddsmith.workbench.specs import GameSpec, PlayerSpec, PositionSpec, RunSpec


def advise(game: GameSpec, asked: PositionSpec, player: PlayerSpec | None, tree: int, run: RunSpec) -> Advice:
    """`tree` is how many levels of a search to describe."""
    Executor(run.threads)  # one thread is enough, but the count must make sense
    seed = choose_seed(run.seed)
    kit = load_kit(game, seed)
    if asked.true_count is not None:
        return _advise_counter(kit, game, asked._replace(counter=player), tree)
    position = kit.position(asked)
    kit = kit.with_game(position.game)
    if player is None and kit.usual_adviser:
        player = PlayerSpec.parse(kit.usual_adviser)

    advice = Advice(**kit.about(), values={}, best="")
    if player is not None:
        played = position.set_up(seed)
        if played.mover != NOBODY:
            graded = kit.as_graded()
            _ask(advice, graded, load_player(player, graded), played, seed, tree)
    if tree and not advice.tree and not kit.usual_adviser:
        raise InputError("Only a tree search has a tree to show. Add --player mcts, with a hand that has a choice.")
    if not advice.values:
        _add_values(advice, kit, position, seed)
    return advice


def _advise_counter(kit: Kit, game: GameSpec, asked: PositionSpec, tree: int) -> Advice:
    if game.cards.seen is not None:
        raise InputError("--true-count and --seen both say which cards are gone. Keep one.")
    if tree:
        raise InputError("A counter has no tree to show. Drop --tree or --true-count.")
    position = kit.position(asked)
    player = "counter" if asked.counter is None else asked.counter.text
    advice = Advice(**kit.about(), values={}, best="", player=player, true_count=asked.true_count)
    _add_values(advice, kit, position, seed=0)
    return advice


def _ask(advice: Advice, kit: Kit, bot: Bot, played: Round, seed: int, tree: int) -> None:
    """Fill in the bot's choice and, if it has any, its own values."""
    game = kit.game
    runner = Runner(kit, [bot] * game.seats, seed)
    runner.round = played
    advice.player = bot.name
    advice.seed = seed
    advice.best = game.actions[runner.choice()]

    legal = game.legal_actions(played.state)
    policy = runner.players[played.mover]
    if searched := evidence(policy):
        advice.values = {game.actions[action]: float(searched.values[action]) for action in legal}
        advice.visits = {game.actions[action]: int(searched.visits[action]) for action in legal}
    elif bot.values is not None:
        values = bot.values(played.state)
        advice.values = {game.actions[action]: float(values[action]) for action in legal}
    if tree and isinstance(policy, TreeSearch):
        advice.tree = describe_tree(game, policy.tree, tree)


def _add_values(advice: Advice, kit: Kit, position: Position, seed: int) -> None:
    """A player's choice stands, if one was asked."""
    exact = position.exact_values()
    if exact is None:
        advice.values = hint(kit, position.set_up(seed).state)
        advice.best = advice.best or next(iter(advice.values))
    else:
        advice.values = exact.values
        advice.best = advice.best or exact.best
        advice.insurance = exact.insurance
