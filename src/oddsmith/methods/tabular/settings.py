"""The settings that Q-learning, SARSA and Monte Carlo control share."""

from typing import Literal

from pydantic import Field

from oddsmith.core.settings import Count, Settings


class TabularSettings(Settings):
    step_schedule: Literal["harmonic", "power", "constant"] = Field(
        "harmonic", description="the step at the nth visit: k/(n+k-1) with k=harmonic, 1/n^power, or step"
    )
    harmonic: float = Field(2, ge=1, description="1 gives the plain average; more forgets early targets faster")
    power: float = Field(0.8, gt=0, le=1, description="the exponent of the power schedule")
    step: float = Field(0.001, gt=0, le=1, description="the step of the constant schedule")
    exploration: Literal["bonus", "epsilon"] = Field(
        "bonus", description="take the largest Q + bonus/√visits, or a random action with chance epsilon"
    )
    bonus: float = Field(12, ge=0, description="the size of the exploration bonus, in payoffs")
    epsilon: float = Field(0.1, ge=0, le=1, description="the chance of a random action at first")
    epsilon_halving: Count = Field(0, description="visits of a state at which epsilon has halved; 0 keeps it")
    exploring_starts: bool = Field(False, description="choose each round's first action at random")
    tolerance: float = Field(5e-6, gt=0, description="with no budget, stop when the estimated regret is below this")

    space = (("harmonic", "1.0..8.0"), ("bonus", "1.0..40.0"), ("exploring_starts", "false|true"))
    implies = (
        ("epsilon", "exploration", "epsilon"),
        ("epsilon_halving", "exploration", "epsilon"),
        ("step", "step_schedule", "constant"),
        ("power", "step_schedule", "power"),
    )
