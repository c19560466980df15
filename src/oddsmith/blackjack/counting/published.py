"""The published count systems."""

RED_SEVEN = "Red 7"  # its tag of a half is 1 for a red seven and 0 for a black one

# Tags for A, 2…9, T.
SYSTEMS = {
    "Hi-Lo": (-1, 1, 1, 1, 1, 1, 0, 0, 0, -1),
    "KO": (-1, 1, 1, 1, 1, 1, 1, 0, 0, -1),
    "Hi-Opt I": (0, 0, 1, 1, 1, 1, 0, 0, 0, -1),
    "Hi-Opt II": (0, 1, 1, 2, 2, 1, 1, 0, 0, -2),
    "Omega II": (0, 1, 1, 2, 2, 2, 1, 0, -1, -2),
    "Zen": (-1, 1, 1, 2, 2, 2, 1, 0, 0, -2),
    "Wong Halves": (-1, 0.5, 1, 1, 1.5, 1, 0.5, 0, -0.5, -1),
    RED_SEVEN: (-1, 1, 1, 1, 1, 1, 0.5, 0, 0, -1),
}
