"""The base class of users' own methods."""

from collections.abc import Mapping
from typing import Any, ClassVar


class Learner:
    """Subclass it, write `learn` and `act`, and name the class as `file.py:Class` wherever a method goes.

    Any keywords of `__init__` after `env` and `seed` are its settings, as in `file.py:Class:step=0.1`.
    """

    observation: ClassVar[str] = "discrete"  # the table index, or "box" for a row of numbers
    strict: ClassVar[bool] = True  # whether an illegal action in `learn` is an error; if not, it becomes a legal one
    opponents: ClassVar[str | None] = None  # in the other seats; by default optimal, or random if there is no judge
    space: ClassVar[Mapping[str, str]] = {}  # what `tune` searches by default, such as {"step": "0.01..0.5"}

    def __init__(self, env: Any, seed: int) -> None:
        """`env` is a Gymnasium environment of the game, which has been given the seed already."""
        self.env = env
        self.seed = seed

    def learn(self, rounds: int) -> None:
        """Play so many more episodes in the environment. It is called many times, and graded in between."""
        raise NotImplementedError("a learner needs a learn(rounds) method")

    def act(self, observation: Any, mask: Any) -> int:
        """Its best action's number, with no exploring. `mask[action]` is 1 if the action is legal, and else 0."""
        raise NotImplementedError("a learner needs an act(observation, mask) method")

    def act_on_many(self, observations: Any, masks: Any) -> Any:
        """`act` for each row. Grading asks about every situation, which a network answers far faster in batches."""
        return [self.act(observation, mask) for observation, mask in zip(observations, masks, strict=True)]
