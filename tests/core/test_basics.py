import errno
import os

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from oddsmith import InputError
from oddsmith.core import rng
from oddsmith.core.executor import Executor, chunks
from oddsmith.core.parsing import parse_count, parse_spec
from oddsmith.core.stats import Moments, Tally
from oddsmith.core.storage import files, saved


def test_the_generator_is_splitmix64():
    stream = np.array([1234567], np.uint64)
    assert [rng.bits(stream) for _ in range(2)] == [6457827717110365317, 3203168211198807973]


def test_fill_equals_single_draws():
    many, one, out = rng.stream(3), rng.stream(3), np.empty(37, np.uint64)
    rng.fill(many, out)
    assert out.tolist() == [rng.bits(one) for _ in range(37)] and many == one


def test_bounded_draws_are_uniform_where_plain_scaling_is_not():
    stream = rng.stream(5)  # unrejected, a third of these results would be twice as likely as the rest
    counts = np.bincount([rng.below(stream, 3 << 30) % 3 for _ in range(9000)])
    assert np.abs(counts - 3000).max() < 180


@settings(derandomize=True, deadline=None, max_examples=50)
@given(st.lists(st.floats(-8, 8), min_size=2), st.integers(0, 50))
def test_merged_tallies_equal_one_tally(values, cut):
    merged = (Tally.of(values[:cut]) + Tally.of(values[cut:])).moments
    assert merged.n == len(values)
    assert (merged.mean, merged.sd) == pytest.approx((np.mean(values), np.std(values, ddof=1)), abs=1e-9)


def test_intervals_cover_the_truth_95_times_in_100():
    samples = map(Moments.of, np.random.default_rng(1).normal(size=(2000, 200)))
    assert np.mean([abs(sample.mean) < sample.ci95 for sample in samples]) == pytest.approx(0.95, abs=0.015)


def test_chunks_come_back_in_order():
    assert list(Executor(3).map(tuple, chunks(95, 10))) == [*((n, 10) for n in range(9)), (9, 5)]


@pytest.mark.parametrize(
    "text, count", [("1e9", 10**9), ("10M", 10**7), ("10,000", 10**4), ("2.5k", 2500), (1e6, 10**6)]
)
def test_counts(text, count):
    assert parse_count(text) == count


@pytest.mark.parametrize("text", ["0", "-5", "1.5", "ten", "1,5", "nan", "1e99", "", True])
def test_bad_counts(text):
    with pytest.raises(InputError, match="whole number"):
        parse_count(text)


def test_a_comma_may_belong_to_a_value():
    assert parse_spec("MCTS:simulations=10,000, c=2") == ("mcts", {"simulations": "10,000", "c": "2"})


def test_a_full_disk_leaves_the_earlier_file_whole(tmp_path, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    files.write_atomically(tmp_path / "a", "old")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(InputError, match="no space"):
        files.write_atomically(tmp_path / "a", "new")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_saved_files_notice_damage_and_newer_versions(tmp_path, monkeypatch):
    path, content = tmp_path / "a", saved.Saved("table", {"seed": 1}, {"x": np.arange(9)})
    saved.save(path, content)
    whole = path.read_bytes()
    assert saved.load(path).arrays["x"].tolist() == list(range(9))
    for broken in (whole[:20], whole[:-3], whole[:-1] + b"\1", b""):
        path.write_bytes(broken)
        with pytest.raises(InputError, match="damaged"):
            saved.load(path)
    with monkeypatch.context() as later:
        later.setattr(saved, "FORMAT_VERSION", 99)
        saved.save(path, content)
    with pytest.raises(InputError, match="version 99"):
        saved.load(path)
