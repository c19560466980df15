"""The settings of `dqn`. Those left unset follow from the network and the game."""

import re
from typing import Annotated, Literal, NamedTuple

from pydantic import BeforeValidator, Field

from oddsmith.core.errors import InputError
from oddsmith.core.protocol import Game
from oddsmith.core.settings import Count, Settings
from oddsmith.methods.rewards import Reward, check_reward

MAX_LAYERS = 8
MAX_WIDTH = 2048

Net = Literal["afterstate", "flat", "flat-original", "mlp"]
Activation = Literal["relu", "sigmoid", "tanh"]
Initialiser = Literal["he-uniform", "lecun-uniform", "glorot-uniform"]
Optimiser = Literal["adam", "rmsprop", "sgd"]


class _NetDefaults(NamedTuple):
    hidden: str | None  # None: a layer as wide as the input, then one half as wide
    activation: Activation
    initialiser: Initialiser
    optimiser: Optimiser
    rate: float


_NET_DEFAULTS = {
    "afterstate": _NetDefaults("64x32x32", "relu", "he-uniform", "adam", 0.002),
    "mlp": _NetDefaults("64x64", "relu", "he-uniform", "adam", 0.002),
    "flat": _NetDefaults(None, "sigmoid", "lecun-uniform", "adam", 0.01),
    "flat-original": _NetDefaults(None, "relu", "glorot-uniform", "rmsprop", 0.002),
}


def _read_widths(typed: object) -> str:
    """`64x64`, `64-64`, `[64, 64]` and the like all become `64x64`."""
    words = re.findall(r"[^\sx×,\[\]()-]+", str(typed).lower())
    if not 1 <= len(words) <= MAX_LAYERS or not all(map(_is_width, words)):
        raise ValueError(f"give 1 to {MAX_LAYERS} widths of up to {MAX_WIDTH}, like 64x64")
    return "x".join(words)


def _is_width(word: str) -> bool:
    return re.fullmatch(r"[1-9][0-9]{0,3}", word) is not None and int(word) <= MAX_WIDTH


Widths = Annotated[str, BeforeValidator(_read_widths)]


class DeepSettings(Settings):
    net: Net | None = Field(
        None, description="afterstate if the game offers them, else mlp; flat is the published one, tuned"
    )
    hidden: Widths | None = Field(None, description="the layers' widths, like 64x64")
    activation: Activation | None = Field(None, description="sigmoid for flat, else relu")
    initialiser: Initialiser | None = Field(None, description="lecun for flat, glorot for flat-original, else he")
    optimiser: Optimiser | None = Field(None, description="rmsprop for flat-original, else adam")
    rate: float | None = Field(None, gt=0, description="the first learning rate; 0.01 for flat, else 0.002")
    rate_halving: Count = Field(30_000, description="updates after which the rate has halved; 0 keeps it")
    batch: Count = Field(256, ge=1, le=8192, description="decisions in an update")
    reuse: float = Field(4, ge=0.25, le=256, description="how often a decision is learned from, on average")
    memory: Count = Field(50_000, ge=1000, le=2_000_000, description="decisions kept for replay")
    games: Count = Field(64, ge=1, le=4096, description="stepped at once, as far as the memory allows")
    target_every: Count = Field(64, ge=1, description="updates between copies to the target network")
    double: bool = Field(True, description="choose the next action by the online network")
    epsilon: float | None = Field(None, ge=0, le=1, description="the chance of a random action; 0.1, or 0.5 alone")
    discount: float = Field(1, ge=0, le=1, description="for each decision")
    reward: Reward | None = Field(
        None, description="the payoff; or by stage, the lead over the others' mean score or the rise in win chances"
    )
    win: float = Field(1, description="the payoff reward for a win in a contest")
    tie: float = Field(0.5, description="the same for a shared win")
    opponents: str | None = Field(None, description="players joined by +, one drawn for each game; self is past selves")
    all_tables: bool = Field(False, description="play a third of the games with other numbers of seats and options")
    averaging: bool = Field(True, description="play by a running average of the weights")

    implies = (("win", "reward", "payoff"), ("tie", "reward", "payoff"))
    file_settings = ("opponents",)
    space = (
        ("rate", "0.0003..0.03"),
        ("discount", "0.8..1.0"),
        ("epsilon", "0.02..0.6"),
        ("memory", "10000..200000"),
        ("batch", "64|128|256|512"),
        ("activation", "relu|sigmoid|tanh"),
        ("initialiser", "he-uniform|lecun-uniform|glorot-uniform"),
        ("optimiser", "adam|rmsprop"),
    )

    def for_game(self, game: Game, usual_opponents: str) -> "FilledSettings":
        net = self.net or ("afterstate" if game.afterstate else "mlp")
        if net == "afterstate" and not game.afterstate:
            raise InputError(f"{game.name} offers no afterstates. Use net=mlp or net=flat.")
        check_reward(self.reward, game)

        defaults = _NET_DEFAULTS[net]._asdict()
        defaults["net"] = net
        defaults["epsilon"] = 0.1 if game.seats > 1 else 0.5
        defaults["reward"] = _usual_reward(game, net)
        defaults["opponents"] = usual_opponents if net == "afterstate" else "random"

        values = dict(self)
        for name, default in defaults.items():
            if values[name] is None:
                values[name] = default
        return FilledSettings.model_construct(**values)


class FilledSettings(DeepSettings):
    """The same, once those left unset have been filled in."""

    net: Net
    activation: Activation
    initialiser: Initialiser
    optimiser: Optimiser
    rate: float
    epsilon: float
    reward: Reward
    opponents: str


def _usual_reward(game: Game, net: Net) -> Reward:
    if not game.score_unit:
        return "payoff"
    return "outlook" if net == "afterstate" else "margin"
