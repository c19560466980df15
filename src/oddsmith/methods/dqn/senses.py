"""`encoding_for`, in the form that the loader of saved networks calls."""

from oddsmith.core.protocol import Game
from oddsmith.methods.dqn.encoders import Encoder, encoding_for


def sense_for(game: Game, afterstates: bool) -> tuple[Encoder, tuple[int, int]]:
    encoding = encoding_for(game, afterstates)
    return encoding.encoder, (encoding.parts, encoding.features)
