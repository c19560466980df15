"""Sets of actions as bit masks. Small ones are read from tables, since a loop's end is hard to predict."""

import numpy as np

SMALL = 256
SIZES = np.array([mask.bit_count() for mask in range(SMALL)], np.uint8)
MEMBERS = np.array([sorted(range(8), key=lambda bit: not mask >> bit & 1) for mask in range(SMALL)], np.uint8)
