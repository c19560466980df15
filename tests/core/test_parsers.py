"""Every sample file, as people really save it and as a fuzzer damages it."""

import random
import re

import pytest

from tests.fuzz import FOUND, SEEDS, feed, parsers
from tests.support import load_game

VARIANTS = {
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "end mark": lambda text: text.encode() + b"\x1a",
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "blank lines": lambda text: f"\n{text}\n\n".replace("\n", "\n\n").encode(),
}
TABLE_VARIANTS = {
    "semicolons": lambda text: text.replace(",", ";").replace(".", ",").encode(),
    "tabs": lambda text: text.replace(",", "\t").encode(),
    "padded": lambda text: text.replace(",", " ,\u00a0").replace("\n", ",,\n").encode(),
    "spacer column": lambda text: re.sub(r"(?m)^([^,]*,[^,]*),", r"\1,,", text).encode(),
    "title": lambda text: f"My own table\n# saved in 2024\n{text}".encode(),
    "markdown": lambda text: "```\n{}\n```".format(
        "\n".join(f"| {row.replace(',', ' | ')} |" for row in text.splitlines())
    ).encode(),
}


@pytest.mark.parametrize("name", ["chart", "deck", "indices", "tags"])
@pytest.mark.parametrize("variant", VARIANTS | TABLE_VARIANTS)
def test_a_variant_reads_as_the_clean_file(name, variant, tmp_path):
    found = []
    for data in (SEEDS[name][0].encode(), (VARIANTS | TABLE_VARIANTS)[variant](SEEDS[name][0])):
        (tmp_path / "sample.csv").write_bytes(data)
        found.append(parsers()[name](tmp_path / "sample.csv"))
    assert found[0] == found[1] or (name == "chart" and found[0][0] == found[1][0])


@pytest.mark.parametrize("variant", VARIANTS)
def test_variants_of_a_game_file_and_a_position(variant, tmp_path):
    (tmp_path / "game.toml").write_bytes(VARIANTS[variant]('rules = "2D H17"\nseen = "5 5 K"\n'))
    assert load_game(tmp_path / "game.toml").shoe.size == 101
    assert feed("position", VARIANTS[variant](SEEDS["position"][0].replace(', "', ',\n"')), tmp_path)


@pytest.mark.parametrize("name", SEEDS)
def test_only_input_errors_escape(name, tmp_path):
    rng = random.Random(1)
    for seed in SEEDS[name]:
        assert feed(name, seed, tmp_path)
        for _ in range(60):
            data = bytearray(seed if isinstance(seed, bytes) else seed.encode())
            at, other = rng.randrange(len(data)), rng.randrange(len(data))
            data[at : at + rng.randrange(3)] = rng.choice([rng.randbytes(1), data[other : other + 4], b""])
            feed(name, bytes(data), tmp_path)
    for parser, data in FOUND:
        feed(parser, data, tmp_path)
