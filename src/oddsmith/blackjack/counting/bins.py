"""Whatever depends on the count is a list with one entry, or *bin*, for each whole count."""

HIGHEST_COUNT = 60  # counts beyond ±HIGHEST_COUNT are treated as equal to it
BINS = 2 * HIGHEST_COUNT + 1


def bin_of(count: int) -> int:
    return count + HIGHEST_COUNT


def count_of(count_bin: int) -> int:
    return count_bin - HIGHEST_COUNT
