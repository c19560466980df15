"""`grade`: what a player is worth, and its costliest mistakes."""

from oddsmith.core import progress
from oddsmith.core.storage.fingerprint import recording
from oddsmith.workbench.kit import Kit
from oddsmith.workbench.players.lookup import load_player
from oddsmith.workbench.players.names import varies_its_bet
from oddsmith.workbench.results.scores import Grade
from oddsmith.workbench.sampling.cluster import executor_on
from oddsmith.workbench.sampling.journals import Sampling, open_journal
from oddsmith.workbench.sampling.simulation import simulate_bots
from oddsmith.workbench.scoring import grade_bot
from oddsmith.workbench.specs import GameSpec, PlayerSpec, RunSpec


@recording()
def grade(game: GameSpec, player: PlayerSpec, n: int | None, by_decision: bool, run: RunSpec) -> Grade:
    executor = executor_on(run)
    journal, kit, seed = open_journal("grade", game, run, {"player": player.label, "n": n})
    kit.require_judge("grade")
    sampling = Sampling(n, seed, executor, journal)
    with journal, executor:
        if varies_its_bet(player, kit):
            return _grade_by_winnings(kit, player, sampling)
        bot = load_player(player, kit.as_graded())
        graded = grade_bot(kit, bot, sampling, by_decision)
    for note in graded.notes[len(bot.notes) :]:  # the bot's own were told as its file was read
        progress.note(note)
    return graded


def _grade_by_winnings(kit: Kit, player: PlayerSpec, sampling: Sampling) -> Grade:
    """Such a player lives off earlier rounds, so there is nothing to hold it against."""
    played = simulate_bots(kit, [load_player(player, kit)], sampling)
    (seat,) = played.players
    return Grade(
        **kit.about(),
        player=seat.player,
        ev=seat.ev,
        regret=None,
        exact=False,
        ci95=seat.ci95,
        n=played.n,
        seed=sampling.seed,
    )
