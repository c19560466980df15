"""A user's `Learner` as a method of the workbench, with every answer checked and every failure blamed on its line."""

import operator
import random
from typing import Any

import numpy as np

from oddsmith.core import progress
from oddsmith.core.errors import InputError, quoted
from oddsmith.core.learner import Learner
from oddsmith.core.policies import Lookup
from oddsmith.core.protocol import Array, Policy
from oddsmith.core.trainer import Trainer
from oddsmith.core.user_code.blame import place_of
from oddsmith.core.user_code.calling import On, call_users
from oddsmith.workbench.environments.agents import AskedAtEachMove, Questions, questions_for, table_of
from oddsmith.workbench.environments.counted import CountedEnv
from oddsmith.workbench.environments.single import Seen
from oddsmith.workbench.kit import Kit
from oddsmith.workbench.players.users import EFFORT
from oddsmith.workbench.players.users_methods import UsersMethod

USUAL_EFFORT = 200_000  # rounds, of a game whose effort is 1
FEWEST_ROUNDS = 1000
BATCH = 4096  # observations, for `act_on_many`


class UsersTrainer(Trainer):
    first_review = 100
    chunk_size = 500

    def __init__(self, method: UsersMethod, kit: Kit, seed: int) -> None:
        cls = method.cls
        self.name = method.name
        self.env = CountedEnv(kit, cls.opponents or _usual_opponent(kit), cls.observation, cls.strict)
        self.questions = questions_for(self.env)
        if self.questions is None and kit.game.table_size:
            self.env.remember_questions()
        if self.questions is None or not self.questions.settle_all:
            self.effort = EFFORT
        self.acts_in_batches = cls.act_on_many is not Learner.act_on_many
        self.quick_budget = max(int(USUAL_EFFORT / kit.game.effort), FEWEST_ROUNDS)
        self.asked = 0  # rounds, in all
        self._policy: Policy | None = None  # as it stands

        _seed_all(self.env, seed)
        self.learner = call_users(method.make, self.name, "while the method was made", self.env, seed)
        self.n = self.env.episodes

    def learn(self, amount: int) -> None:
        """It may play more episodes than it is asked to, or fewer. What the environment counts is what holds."""
        if amount == 0:
            return
        steps_before = self.env.steps
        self.asked += amount
        call_users(self.learner.learn, self.name, "in learn", amount)
        self.n = self.env.episodes
        self._policy = None
        is_ahead = self.n >= self.asked  # and so may well be waiting
        if self.env.steps == steps_before and not is_ahead:
            self.finished = f"learn({amount}) took no step in the environment that it was given"

    def reason_to_stop(self) -> str | None:
        if self.n < self.quick_budget:
            return None
        return f"it passed the usual budget of {self.quick_budget:,} episodes, which -n changes"

    def policy(self) -> Policy:
        if self._policy is None:
            self._policy = self._new_policy()
        return self._policy

    def _new_policy(self) -> Policy:
        if self.questions is not None and self.questions.settle_all:
            return Lookup(self._table(self.questions))
        return AskedAtEachMove(self._act, self.env)

    def saving_objection(self) -> str | None:
        return None if self.env.game.table_size else f"{self.env.game.name} has no table to save it as"

    def arrays(self) -> dict[str, Array]:
        policy = self.policy()
        if isinstance(policy, Lookup):
            return {"actions": policy.actions}
        questions = self.questions or self.env.questions_met()
        if questions is None:
            return {}
        progress.note(f"The saved table may not play just as {self.name} does. Simulate it to see its worth.")
        return {"actions": self._table(questions)}

    def _table(self, questions: Questions) -> Array:
        if not self.acts_in_batches:
            return table_of(self._act, questions, self.env)
        table = np.zeros(self.env.game.table_size, np.int64)
        for first in range(0, len(questions.indices), BATCH):
            part = slice(first, first + BATCH)
            table[questions.indices[part]] = self._act_on_many(questions.observations[part], questions.masks[part])
        return table

    def _act(self, seen: Seen, mask: Array) -> int:
        choice = call_users(self.learner.act, self.name, On(seen), seen, mask.copy())
        return self._checked(choice, "act", seen, mask)

    def _act_on_many(self, observations: Array, masks: Array) -> list[int]:
        ask = self.learner.act_on_many
        choices = call_users(ask, self.name, "in act_on_many", observations.copy(), masks.copy())
        if np.shape(choices) != (len(masks),):
            found = f"act_on_many returned the shape {np.shape(choices)} for {len(masks):,} observations"
            raise InputError(f"{place_of(ask)}: {found}. Return one action for each.")
        rows = zip(choices, observations, masks, strict=True)
        return [self._checked(choice, "act_on_many", seen, mask) for choice, seen, mask in rows]

    def _checked(self, choice: object, method: str, seen: Seen, mask: Array) -> int:
        action = _whole_number(choice)
        if action is None or not (0 <= action < len(mask) and mask[action]):
            where = place_of(getattr(self.learner, method))
            raise InputError(
                f"{where}: {method} returned the illegal action {quoted(choice)} {On(seen)}. "
                f"Return {self.env.choices_in(mask)}."
            )
        return action


def _usual_opponent(kit: Kit) -> str:
    """Regret is measured against best play, so that is what to practise against."""
    return "optimal" if kit.game.seats > 1 and kit.judge is not None else "random"


def _seed_all(env: CountedEnv, seed: int) -> None:
    """A method that draws from the global generators is repeatable too."""
    env.reset(seed=seed)
    env.action_space.seed(seed)
    random.seed(seed)
    np.random.seed(seed % 2**32)


def _whole_number(choice: Any) -> int | None:
    """NumPy's and PyTorch's will do."""
    try:
        return operator.index(choice)
    except TypeError:
        return None
