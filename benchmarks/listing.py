"""Listing and solving Pig for one, beside the model checker Storm. Each side's time covers both."""

import tempfile
from pathlib import Path

import stormpy

import oddsmith
from benchmarks.harness import Race, rate
from benchmarks.solo_pig import solo_pig

GOAL = TURNS = 100
STORMS_PRECISION = 1e-6

_ROLL = " + ".join(f"1/6 : (total' = total + {face})" for face in range(2, 7))
PRISM = f"""
mdp
formula won = score + total >= {GOAL};
module pig
    score : [0..{GOAL}] init 0;
    total : [0..{GOAL + 5}] init 0;
    left : [0..{TURNS}] init {TURNS};
    [roll] !won & left > 0 -> 1/6 : (total' = 0) & (left' = left - 1) + {_ROLL};
    [hold] !won & left > 0 -> (score' = score + total) & (total' = 0) & (left' = left - 1);
    [over] won | left = 0 -> true;
endmodule
label "won" = won;
"""


def listing() -> Race:
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder) / "pig.prism"
        file.write_text(PRISM, encoding="utf-8")
        program = stormpy.parse_prism_program(str(file))
    question = stormpy.parse_properties('Pmax=? [F "won"]', program)

    def theirs() -> float:
        model = stormpy.build_model(program, question)
        answer = stormpy.model_checking(model, question[0], only_initial_states=True)
        return answer.get_value(model.initial_states[0])

    def ours() -> float:
        return oddsmith.solve(solo_pig(GOAL, TURNS)).ev

    if abs(ours() - theirs()) > STORMS_PRECISION:
        raise RuntimeError("Storm and the solver disagree, so they are not solving the same game.")
    states = oddsmith.solve(solo_pig(GOAL, TURNS)).states
    work = f"list and solve {states:,} states"
    return Race(work, "solves/s", "Storm (C++)", lambda: rate(ours, 1), lambda: rate(theirs, 1), 2)
