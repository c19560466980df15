"""Listing and solving Pig for one, beside the model checker Storm. Each side's time covers both."""

import tempfile
from collections.abc import Callable
from pathlib import Path

import stormpy

import oddsmith
from benchmarks.harness import Race, rate
from benchmarks.solo_pig import solo_pig

GOAL = TURNS = 100
FEW_TURNS = 10  # with 100, both sides win almost surely, and would agree about a wrong game too
STORMS_PRECISION = 1e-6


def listing() -> Race:
    few_turns = oddsmith.solve(solo_pig(GOAL, FEW_TURNS))
    if abs(few_turns.ev - _storms_solver(FEW_TURNS)()) > STORMS_PRECISION:
        raise RuntimeError("Storm and the solver disagree, so they are not solving the same game.")

    def ours() -> int:
        return oddsmith.solve(solo_pig(GOAL, TURNS)).states

    theirs = _storms_solver(TURNS)
    work = f"list and solve {ours():,} states"
    return Race(work, "solves/s", "Storm (C++)", lambda: rate(ours, 1), lambda: rate(theirs, 1), 2)


def _storms_solver(turns: int) -> Callable[[], float]:
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder) / "pig.prism"
        file.write_text(_in_prism(turns), encoding="utf-8")
        program = stormpy.parse_prism_program(str(file))
    question = stormpy.parse_properties('Pmax=? [F "won"]', program)

    def solve() -> float:
        model = stormpy.build_model(program, question)
        answer = stormpy.model_checking(model, question[0], only_initial_states=True)
        return answer.get_value(model.initial_states[0])

    return solve


def _in_prism(turns: int) -> str:
    other_faces = " + ".join(f"1/6 : (total' = total + {face})" for face in range(2, 7))
    return f"""
mdp
formula won = score + total >= {GOAL};
module pig
    score : [0..{GOAL}] init 0;
    total : [0..{GOAL + 5}] init 0;
    left : [0..{turns}] init {turns};
    [roll] !won & left > 0 -> 1/6 : (total' = 0) & (left' = left - 1) + {other_faces};
    [hold] !won & left > 0 -> (score' = score + total) & (total' = 0) & (left' = left - 1);
    [over] won | left = 0 -> true;
endmodule
label "won" = won;
"""
