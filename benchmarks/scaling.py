"""Each job at its usual size and at ten times that, timed from outside."""

from benchmarks.startup import run

COLUMNS = ["Job", "Seconds, then at ten times the size", "Peak GB"]
JOBS = [
    ("simulate 6D basic -n {}", 100_000_000),
    ("simulate lasvegas greedy random -n {}", 200_000),
    ("grade 6D flat-mc:simulations=100 -n {}", 30_000),
    ("count 6D -n {}", 5_000_000),
    ("train 6D q-learning -n {}", 2_000_000),
    ("train 6D genetic:population={} -n 3", 200),
    ("advise 6D --cards T,6 --up 9 --player mcts:simulations={},transpositions=false", 100_000),
]


def rows() -> list[list[str]]:
    found = []
    for job, size in JOBS:
        (seconds, memory), (longer, more) = [run(*job.format(n).split()) for n in (size, size, 10 * size)][1:]
        found.append([f"`{job.format(size)}`", f"{seconds:.1f}, {longer:.1f}", f"{memory:.2f}, {more:.2f}"])
    return found
