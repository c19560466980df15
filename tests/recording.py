"""Seeded runs of every command, whose transcripts are kept in tests/data/recorded.

They detect change, not error. After a change that is meant, write them again and read the diff:

    python -m tests.recording [NAME...]

JAX rounds differently on unlike processors, and training magnifies that. So the cases in `BY_PROCESSOR` have two
recordings: one from AMD's Zen 3, and one from an Intel Xeon with AVX-512. On a third kind of processor, record the
cases that use a network (those, `compare_blackjack` and `web_with_networks_and_jobs`) before making a change.
"""

import base64
import json
import sys
import time
from pathlib import Path

import gymnasium
import numpy as np
from llvmlite import binding
from starlette.testclient import TestClient

import oddsmith
import oddsmith.gym
from oddsmith import classroom
from oddsmith.web.server import create_app
from tests.transcripts import ROOT, new_transcript

RECORDED = ROOT / "tests" / "data" / "recorded"

CASES = {}
SLOW = set()
BY_PROCESSOR = ("networks", "compare_contests")

CASINO = '"6D H17 DAS LS"'
PIG = "examples/pig.py:pig"
OWN_PLAYER = "examples/my_player.py:RuleOfThumb"

CLASSROOM_PLAYER = """
from oddsmith.classroom import Action, Player, get_value

class Careful(Player):
    def get_action(self, cards, actions, dealer_cards):
        return Action.HIT if get_value(cards) < 15 else Action.STAND
"""
PIG_PLAYER = """
class HoldAt:
    def __init__(self, points=10):
        self.points = int(points)

    def act(self, observation, legal):
        return "hold" if observation[2] >= self.points else "roll"
"""
INTERRUPTING_PLAYER = """
import os

class Stops:
    decisions = 0

    def act(self, observation, legal):
        Stops.decisions += 1
        if Stops.decisions == 6000 and not os.path.exists("stopped"):
            os.mkdir("stopped")
            raise KeyboardInterrupt
        return legal[0]
"""


def case(record):
    CASES[record.__name__] = record
    return record


def slow_case(record):
    """For `make verify`: it is slow, compiles kernels of its own, or rests on a network's float32 arithmetic."""
    SLOW.add(record.__name__)
    return case(record)


def recording_of(name):
    if name in BY_PROCESSOR and binding.get_host_cpu_features().get("avx512f"):
        return RECORDED / f"{name}.avx512.txt"
    return RECORDED / f"{name}.txt"


def transcript_of(name):
    with new_transcript() as transcript:
        CASES[name](transcript)
        return transcript.text()


@case
def listings(t):
    t.run("rules")
    t.run("methods")


@case
def solve_and_chart(t):
    t.run_both(f"solve {CASINO} --out best.csv --force")
    t.text_file("best.csv")
    t.run(f"solve {CASINO} --out best.csv")
    t.run_json('solve "1D ENHC ES10 SP2" --seen "5 5 K"')
    t.run("solve hitstick --deck random --seed 3")
    t.write("game.toml", 'rules = "1D SP1 ND"\nshoe = [2, 0, 0, 0, 3, 3, 0, 0, 2, 9]')
    t.run_json("solve game.toml")
    t.run_both('chart "6D ND" best.csv --out best.md --force')
    t.text_file("best.md")
    t.run("chart hitstick basic")
    t.run("chart hitstick mcts")
    t.run_both("grade 6D best.csv")
    t.run("grade 6D -", typed=Path("best.csv").read_text(encoding="utf-8"))
    t.run("simulate 6D best.csv -n 20k --seed 1")


@case
def advise_and_replay(t):
    t.run_both(f'advise {CASINO} --cards "A 7" --up 9')
    t.run_both('advise "1D ES" --cards "8 8" --up A --seen "T T 5"')
    t.run_both(f'advise {CASINO} --cards "T 6" --up T --player timid --seed 1')
    t.run_both('advise lab --cards "8 8" --up 6 --player mcts:simulations=500 --tree 2 --seed 1')
    t.run_both('advise lab --cards "T 2" --up 4 --player flat-mc --seed 1')
    t.run(f'advise {CASINO} --cards "5 6" --up 4 --player {OWN_PLAYER} --seed 1')
    t.run('advise 6D --cards "T T T" --up 5')
    t.run('advise 6D --cards "T 5" --up 5 --tree 1')
    t.run("advise 6D")
    t.run("advise 6D --position examples/position.json")
    t.run_both('replay 6D --cards "8 6 8 T 3 T T 9" --actions "split double stand"')
    t.run_both('replay 6D --cards "T 9 A A 7 K" --actions "insure decline" --seats 2')
    t.run('replay 6D --cards "T 6 9 5" --actions split')


@case
def grade(t):
    t.write("careful.py", CLASSROOM_PLAYER)
    t.run_both(f"grade {CASINO} timid")
    t.run_both(f"grade {CASINO} optimal")
    t.run_both("grade lab mcts:simulations=30 -n 300 --seed 1")
    for player in ("basic", "threshold", "random", OWN_PLAYER):
        t.run(f"grade {CASINO} {player} -n 2000 --seed 1")
    t.run(f"grade {CASINO} basic --by-decision -n 20k --seed 1")
    t.run("grade lab flat-mc:simulations=30 -n 300 --seed 1")
    t.run("grade lab careful.py:Careful -n 300 --seed 1")
    t.run_both('grade "1D 65%" counter:ramp=1:1,2:4,indices=none -n 20k --seed 1')


@case
def simulate(t):
    t.write("careful.py", CLASSROOM_PLAYER)
    t.write("hold.py", PIG_PLAYER)
    t.run_both(f"simulate {CASINO} basic -n 100k --seed 1")
    for player in ("optimal", "threshold", "timid", "random", OWN_PLAYER):
        t.run(f"simulate {CASINO} {player} -n 1000 --seed 2")
    t.run_both(f"simulate {CASINO} basic timid random -n 1000 --seed 3")
    t.run("simulate lab mcts:simulations=20 --deck odd -n 200 --seed 4")
    t.run("simulate lab careful.py:Careful -n 200 --seed 4")
    t.run('simulate "1D 65%" examples/my_counter.py:AceFive --bets 1-8 -n 500 --seed 5')
    t.run_both("simulate lasvegas greedy random random -n 300 --seed 6")
    t.run("simulate lasvegas:neutral=true greedy random -n 300 --seed 6")
    t.run_both(f"simulate {PIG} hold.py:HoldAt:points=12 random -n 100 --seed 7")
    t.run(f"simulate {PIG} mcts:simulations=5 flat-mc:simulations=4 -n 10 --seed 7")


@slow_case
def simulate_searches_and_counters(t):
    t.run_both('simulate "2D H17" counter:system=zen,indices=10,bets=1-8 -n 200k --seed 1')
    t.run('simulate "2D H17" counter:system=ko,ramp=1:1,2:5,indices=none basic -n 5000 --seed 1')
    t.run_both('simulate "1D 50%" tracker -n 60 --seed 1')
    t.run("simulate lab mcts:simulations=50,selection=epsilon,transpositions=false,backup=mean -n 300 --seed 1")
    t.run("simulate lab flat-mc:playouts=10,rollout=basic -n 300 --seed 1")
    t.run("simulate lasvegas mcts:simulations=30 flat-mc:playouts=5,rollout=greedy greedy -n 30 --seed 1")
    t.run_both("advise lasvegas --position examples/position.json --player greedy --seed 1")
    t.run_both("advise lasvegas --position examples/position.json --player mcts:simulations=200 --tree 1 --seed 1")


@case
def checkpoint(t):
    t.write("stops.py", INTERRUPTING_PLAYER)
    command = "simulate 6D stops.py:Stops -n 8000 --seed 1 --threads 1"
    t.run(command)
    t.json_file("oddsmith-simulate.checkpoint")
    t.run("simulate 6D basic -n 8000 --resume")
    t.run(f"{command} --resume")


@case
def train(t):
    t.run_both("train hitstick q-learning -n 20k --seed 1 --out q.player --force")
    t.saved_player("q.player")
    t.run("train hitstick q-learning -n 30k --out q.player --resume")
    t.run("grade hitstick q.player")
    t.run("simulate hitstick q.player -n 5000 --seed 1")
    t.run('advise hitstick --cards "T 6" --up T --player q.player --seed 1')
    t.run("grade 6D q.player")
    t.run("simulate lasvegas q.player random -n 10")
    t.run("train hitstick sarsa:epsilon=0.2,step=0.01 -n 20k --seed 1 --slim --out s.player")
    t.saved_player("s.player")
    t.run("train hitstick monte-carlo:exploring_starts=true -n 20k --seed 1")
    t.run("train hitstick value-iteration --seed 1 --out v.player")
    t.saved_player("v.player")
    t.run("train hitstick policy-iteration --seed 1")
    t.run("train hitstick genetic:population=20 -n 3 --seed 1 --out g.player")
    t.saved_player("g.player")


@slow_case
def train_other_games(t):
    t.run_both(f"train {PIG} q-learning:bonus=1 -n 300 --seed 1 --out pig.player --force --report pig.html")
    t.saved_player("pig.player")
    t.report("pig.html")
    t.run(f"simulate {PIG} pig.player random -n 100 --seed 1")
    t.run(f"train {CASINO} sarsa -n 50k --seed 1")
    t.run("train textbook q-learning -n 20k --seed 1 --report q.html")
    t.report("q.html")
    for fitness in ("shoes", "each-gene"):
        t.run(f"train hitstick genetic:population=20,fitness={fitness},rounds=2000 -n 3 --seed 1")


@slow_case
def networks(t):
    t.run_both("advise lasvegas --position examples/position.json --seed 1")
    t.run_both("advise lasvegas --position examples/position.json --player network --seed 1")
    t.run("advise lasvegas --position examples/position.json --player expert --seed 1")
    t.run("advise lasvegas --position examples/position.json --player strong --seed 1")
    t.run("simulate lasvegas network expert:samples=10 greedy -n 20 --seed 1")
    t.run("simulate lasvegas:neutral=true network greedy greedy -n 200 --seed 1")
    t.run("play lasvegas --hints --seed 1", typed="1\n2\n3\n4\n5\n6\nq\n")
    t.run("train hitstick dqn -n 3000 --seed 1 --out d.player")
    t.saved_player("d.player")
    t.run_both("train lasvegas dqn -n 200 --seed 1 --out v.player --force")
    t.saved_player("v.player")
    t.run("simulate lasvegas v.player random -n 100 --seed 1")
    t.run("simulate 6D v.player -n 100")
    t.run("train lasvegas:neutral=true,players=3 dqn:net=flat,opponents=random -n 200 --seed 1")


@slow_case
def tune(t):
    t.run("tune hitstick sarsa --trials 3 -n 5000 --seed 1 --out tuned")
    t.run_json("tune hitstick sarsa --trials 4 -n 5000 --seed 1 --out tuned")
    for file in sorted(Path("tuned").glob("*.json")):
        t.json_file(file)
    t.report("tuned/report.html")
    t.run("tune lab mcts:simulations=20 --space c=1.0..8.0 --trials 2 -n 200 --seed 1 --out searched")
    t.run("tune hitstick basic --out none")
    t.run("tune lasvegas genetic --out none")


def _study(t, name, text):
    t.write(f"{name}.toml", text)
    t.run(f"study {name}.toml --out {name}")
    t.csv_file(f"{name}/results.csv")
    t.report(f"{name}/report.html")


@case
def study(t):
    text = """
        title = "Small"
        text = "Three measures."
        games = ["hitstick"]
        n = 400
        [[part]]
        title = "Grade"
        players = ["timid", "threshold"]
        [[part]]
        title = "Simulate"
        measure = "simulate"
        players = ["basic", "random"]
        [[part]]
        title = "Solve"
        measure = "solve"
        games = ["hitstick", "textbook"]
    """
    t.write("small.toml", text)
    t.run("study small.toml --dry-run")
    _study(t, "small", text)
    t.run_json("study small.toml --out small")
    for cell in sorted(Path("small").glob("*/*.json")):
        t.json_file(cell)


@slow_case
def larger_studies(t):
    text = f"""
        title = "Larger"
        n = 200
        [[part]]
        title = "Learners"
        games = ["hitstick"]
        methods = ["q-learning", "monte-carlo"]
        train = ["1k", "4k"]
        seeds = [1, 2]
        [[part]]
        title = "Searches"
        games = ["lab"]
        decks = ["default", "odd"]
        players = ["mcts"]
        settings = {{ simulations = [10, 30] }}
        [[part]]
        title = "Counts"
        games = ["2D"]
        measure = "count"
        players = ["counter:indices=5"]
        settings = {{ system = ["hi-lo", "ko"] }}
        n = "400k"
        [[part]]
        title = "Contests"
        games = ["lasvegas", "{PIG}"]
        players = ["random", "flat-mc:simulations=4"]
    """
    _study(t, "larger", text)
    for measure in ("grade", "solve", "count"):
        t.write("wrong.toml", f'games = ["lasvegas"]\nplayers = ["random"]\nmeasure = "{measure}"')
        t.run(f"study wrong.toml --out wrong-{measure}")


@slow_case
def compare_blackjack(t):
    t.run(f"compare hitstick {OWN_PLAYER} -n 2000 --seed 1 --out report.html")
    t.report("report.html")
    t.run_json("compare hitstick -n 2000 --seed 1")


@slow_case
def compare_contests(t):
    t.run("compare lasvegas:players=3 -n 100 --games 20 --seed 1 --out vegas.html")
    t.report("vegas.html")
    t.run_json("compare lasvegas:players=2 -n 100 --games 20 --seed 1")
    t.write("piglet.py", Path("examples/pig.py").read_text(encoding="utf-8").replace("GOAL = 30", "GOAL = 6"))
    t.run("compare piglet.py:pig -n 200 --seed 1 --out pig.html")
    t.report("pig.html")


@case
def count(t):
    t.run_both('count "2D H17" --bets 10-100 --bankroll 10k --indices 5 -n 500k --seed 1')
    table = '"2D H17 BURN1" --system hi-opt-ii --side-count ace --others 2 --indices 5 -n 1M --seed 1'
    t.run(f"count {table} --bets 10-200 --bankroll 20k --kelly 1/2 --wong 2 --leave 0 --save mine.count")
    t.run_both("ask mine.count --max-risk 5% --spread 8")
    t.run("ask mine.count --max-risk 1% --bankroll 500")
    t.run('advise "2D H17" --cards "T 2" --up 3 --true-count 4')


@slow_case
def count_systems(t):
    t.run("count 2D --system ko --ramp 1:10,2:40 --wong -4 --spots 2 --indices 3 -n 500k --seed 1 --out count.html")
    t.report("count.html")
    evolve = "evolve-count 2D --indices 4 --generations 2 -n 500k --seed 1"
    t.run_both(f"{evolve} --out mine.json --report mine.html --force")
    t.json_file("mine.json")
    t.report("mine.html")
    t.run("simulate 2D counter:system=mine.json,ramp=1:1,3:6 -n 100k --seed 1")


@case
def play(t):
    t.run(f"play {CASINO} --seed 1 -n 4", typed="what\n?\nh\nb\nstand\nn\ns\ns\nn\ns\ns\n")
    t.run(f"play {CASINO} human basic --hints --seed 2", typed="n\ns\nn\ns\nq\n")
    t.run(f"play {CASINO} basic {OWN_PLAYER} --seed 3 -n 3")
    t.run("play hitstick basic --seed 4", typed="\nn\n?\nb\nn\nq\n")
    t.run("play lasvegas human greedy --seed 1", typed="1\n2\n3\n4\n5\n6\nb\nq\n")
    t.run("play lasvegas:neutral=true greedy random greedy --seed 1 -n 1")
    t.run(f"play {PIG} human random --hints --seed 1", typed="roll\nhold\nq\n")
    t.run(f"play {PIG} --seed 2", typed="hold\nhold\n")


@case
def refusals(t):
    t.write("careful.py", CLASSROOM_PLAYER)
    chart = ROOT / "tests" / "data" / "reference" / "charts" / "2d_h17_das.csv"
    t.write("chart.csv", chart.read_text(encoding="utf-8"))
    for game in ("lasvegas", PIG):
        t.run(f"solve {game}")
        t.run(f"grade {game} random")
        t.run(f"advise {game}")
        t.run(f'advise {game} --cards "T 6" --up 9')
        t.run(f"count {game}")
        t.run(f"evolve-count {game}")
        t.run(f"chart {game} chart.csv")
        t.run(f'replay {game} --cards "A 6 K 5"')
        t.run(f"simulate {game} random random --deck odd")
        t.run(f'simulate {game} random random --seen "5 5"')
        for player in ("optimal", "basic", "timid", "counter", "tracker", "chart.csv", "careful.py:Careful", "nobody"):
            t.run(f"simulate {game} {player} random -n 10 --seed 1")
        for method in ("genetic", "nothing"):
            t.run(f"train {game} {method} -n 1")
    t.run(f"advise {PIG} --position examples/position.json")
    for game in ("6D", PIG):
        for player in ("greedy", "network", "expert"):
            t.run(f"simulate {game} {player} {player} -n 10 --seed 1")
    for method in ("q-learning", "value-iteration"):
        t.run(f"train lasvegas {method} -n 1")
    for player in ("basci", "q-learning", "basic:level=2", "mcts:simulation=5", "missing.csv", "missing.py:Mine"):
        t.run(f"grade 6D {player}")
    for method in ("value-iteration", "sarsaa", "mcts", "q-learning:bonus=-1", "dqn:net=afterstate"):
        t.run(f"train 6D {method} -n 1")
    for game in ("lasvega", "lasvegas:players=9", "lasvegas:colour=red", '"6D H17 S17"', "missing.toml"):
        t.run(f"simulate {game} random random -n 10")
    t.run("simulate lasvegas random -n 10")
    t.run("simulate lasvegas:players=3 random random -n 10 --seed 1")
    t.run(f"simulate {PIG} random random random -n 10")
    t.run(f"simulate 6D {' basic' * 8} -n 10")
    t.run("simulate 6D basic -n none")
    t.run("train 6D sarsa -n 10 --seconds 1")
    t.run("compare 6D counter")


@slow_case
def notes_and_exit_statuses(t):
    t.write("deck.csv", "rank,value,count\nA,11,4\nEleven,11,4\nFive,5,8\nKing,10,12")
    t.run_apart('advise 1D --deck deck.csv --cards "Five King" --up Five')
    t.run_apart("simulate 6D basic -n 10k --seed 1")
    t.run_apart("grade 6D basci")
    t.run_apart("solve")
    t.run_apart("solve 6D --seed x")


def _call(t, client, method, path, body=None, table=""):
    """Record one request. `{table}` in the path stands for the table's id."""
    answer = client.request(method, path.format(table=table), json=body)
    shown = "" if body is None else json.dumps(body)[:100]
    t.value(f"{method} {path} {shown} -> {answer.status_code}", answer.json())
    return answer.json()


def _web_client():
    return TestClient(create_app([OWN_PLAYER], data=Path("data")), base_url="http://localhost/api/")


def _web_table(t, client, request, moves):
    """Open a table and make so many moves, of which the first and last are recorded. Returns its id."""
    table = _call(t, client, "POST", "tables", request)["id"]
    view = _call(t, client, "GET", "tables/{table}/nodes/0", table=table)
    for node in range(moves):
        is_human = view["mover"] is not None and request["players"][view["mover"]] == "human"
        move = {"node": node, "move": view["legal"][0] if is_human else None}
        if node in (0, moves - 1):
            view = _call(t, client, "POST", "tables/{table}/moves", move, table)
        else:
            view = client.post(f"tables/{table}/moves", json=move).json()
    saved = _call(t, client, "GET", "tables/{table}/saved", table=table)
    _call(t, client, "POST", "tables/saved", {"content": base64.b64encode(json.dumps(saved).encode()).decode()})
    return table


@case
def web(t):
    with _web_client() as client:
        _call(t, client, "GET", "catalogue")
        table = _web_table(t, client, {"players": ["human", "basic", "my_player.py:RuleOfThumb"], "seed": 1}, 13)
        for part in ("1/analysis", "1/analysis?by_shoe=true", "13/review", "13/review?seat=1", "1/review?seat=5", "99"):
            _call(t, client, "GET", "tables/{table}/nodes/" + part, table=table)
        _call(t, client, "POST", "tables/{table}/moves", {"node": 1, "move": "fold"}, table)
        _web_table(t, client, {"game": "lab", "players": ["mcts:simulations=50"], "seed": 2}, 2)
        _web_table(t, client, {"game": "lasvegas:neutral=true", "players": ["human", "greedy"], "seed": 1}, 12)
        strategy = _call(t, client, "POST", "strategy", {"game": "hitstick"})
        strategy["chart"]["hard 16"]["T"] = "S"
        _call(t, client, "POST", "strategy", {"game": "hitstick", "chart": strategy["chart"]})
        _call(t, client, "POST", "strategy", {"game": "lasvegas"})
        for game, player in (("6D", "greedy"), ("lasvegas", "basic"), (PIG, "random"), ("6D", "nobody")):
            _call(t, client, "POST", "tables", {"game": game, "players": [player, player]})
        _call(t, client, "POST", "jobs/train", {"game": "lasvegas", "method": "genetic"})
        _call(t, client, "POST", "jobs/count", {"game": "lasvegas"})


@slow_case
def web_with_networks_and_jobs(t):
    with _web_client() as client:
        table = _web_table(t, client, {"game": "lasvegas", "players": ["human", "network"], "seed": 1}, 10)
        for part in ("1/analysis", "10/review"):
            _call(t, client, "GET", "tables/{table}/nodes/" + part, table=table)
        job = client.post("jobs/train", json={"game": "hitstick", "method": "value-iteration", "seed": 1}).json()
        while job["status"] == "running":
            time.sleep(0.2)
            job = client.get(f"jobs/{job['id']}").json()
        t.value("a finished job", {name: job[name] for name in ("kind", "title", "status", "n", "unit", "chart")})


def _episodes(env, steps):
    """Take the last legal action at every step."""
    observation, info = env.reset(seed=1)
    seen = []
    for _ in range(steps):
        action = int(np.flatnonzero(info["action_mask"])[-1])
        observation, reward, over, _, info = env.step(action)
        seen.append([action, np.round(np.asarray(observation, float), 5).tolist(), float(reward), bool(over)])
        if over:
            observation, info = env.reset()
    return seen


@case
def libraries(t):
    env = gymnasium.make("oddsmith/Blackjack-v0", rules="6D H17")
    t.value("Blackjack-v0", _episodes(env, 12))
    env = gymnasium.make("oddsmith/Blackjack-v0", rules="hitstick")
    t.value("grade_policy", oddsmith.gym.grade_policy(env, lambda seen: int(seen[0] < 17)).to_dict())
    t.value("LasVegas-v0", _episodes(gymnasium.make("oddsmith/LasVegas-v0", opponents="greedy"), 20))

    env = oddsmith.gym.lasvegas_env(players=2, neutral=True)
    env.reset(seed=1)
    turns = []
    for agent in env.agent_iter():
        _, reward, over, _, info = env.last()
        action = None if over else int(np.flatnonzero(info["action_mask"])[0])
        turns.append(f"{agent} {action} {reward}")
        env.step(action)
    t.value("lasvegas_env", turns)

    process = oddsmith.mdp("hitstick")
    t.value("mdp", [len(process.states), process.value_iteration().ev, process.policy_iteration().ev])
    deck = classroom.generate_deck()
    t.value("classroom", [len(deck), str(deck[0]), classroom.get_value(deck[:3]), list(classroom.deck_types)])
    t.value("a classroom class", oddsmith.grade("lab", classroom.TimidPlayer, n=200, seed=1).to_dict())


if __name__ == "__main__":
    for name in sys.argv[1:] or CASES:
        started = time.process_time()
        recording_of(name).write_text(transcript_of(name), encoding="utf-8", newline="\n")
        print(f"{name}: {time.process_time() - started:.1f} s of CPU", flush=True)
