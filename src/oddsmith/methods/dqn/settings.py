"""The settings of `dqn`. Those left unset follow from the network and the game."""

import re
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field

from oddsmith.core.errors import InputError
from oddsmith.core.protocol import Game
from oddsmith.core.settings import Count, Settings
from oddsmith.methods.rewards import Reward, check_reward

MAX_WIDTH = 2048


def _widths(value: Any) -> str:
    words = re.findall(r"[^\sx×,\[\]()-]+", str(value).lower())
    if not 1 <= len(words) <= 8 or not all(
        re.fullmatch(r"[1-9]\d{0,3}", w, re.A) and int(w) <= MAX_WIDTH for w in words
    ):
        raise ValueError(f"give 1 to 8 widths of up to {MAX_WIDTH}, like 64x64")
    return "x".join(words)


class DeepSettings(Settings):
    net: Literal["afterstate", "flat", "flat-original", "mlp"] | None = Field(
        None, description="afterstate if the game offers them, else mlp; flat is the published one, tuned"
    )
    hidden: Annotated[str, BeforeValidator(_widths)] | None = Field(None, description="the layers' widths, like 64x64")
    activation: Literal["relu", "sigmoid", "tanh"] | None = Field(None, description="sigmoid for flat, else relu")
    initialiser: Literal["he-uniform", "lecun-uniform", "glorot-uniform"] | None = Field(
        None, description="lecun for flat, glorot for flat-original, else he"
    )
    optimiser: Literal["adam", "rmsprop", "sgd"] | None = Field(
        None, description="rmsprop for flat-original, else adam"
    )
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

    def for_game(self, game: Game, usual_opponents: str) -> Any:
        """With every unset field filled in."""
        net = self.net or ("afterstate" if game.afterstate else "mlp")
        if net == "afterstate" and not game.afterstate:
            raise InputError(f"{game.name} offers no afterstates. Use net=mlp or net=flat.")
        check_reward(self.reward, game)
        usual = {
            "net": net,
            "hidden": {"afterstate": "64x32x32", "mlp": "64x64"}.get(net),
            "activation": "sigmoid" if net == "flat" else "relu",
            "initialiser": {"flat": "lecun-uniform", "flat-original": "glorot-uniform"}.get(net, "he-uniform"),
            "optimiser": "rmsprop" if net == "flat-original" else "adam",
            "rate": 0.01 if net == "flat" else 0.002,
            "epsilon": 0.1 if game.seats > 1 else 0.5,
            "reward": "payoff" if not game.score_unit else "outlook" if net == "afterstate" else "margin",
            "opponents": usual_opponents if net == "afterstate" else "random",
        }
        return self.model_copy(update={key: value for key, value in usual.items() if getattr(self, key) is None})
