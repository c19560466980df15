"""Student's t, for 95% intervals. It needs no NumPy, unlike `stats`."""

import math

Z95 = 1.959963984540054
_T_OF_FEW = {1: 12.706, 2: 4.303, 3: 3.182, 4: 2.776, 5: 2.571}


def student_t(samples: float) -> float:
    """What a standard error is multiplied by for 95%. NaN for one sample."""
    df = int(samples) - 1  # degrees of freedom
    if df < 1:
        return math.nan
    if df in _T_OF_FEW:
        return _T_OF_FEW[df]
    if df >= 10_000:
        return Z95
    return Z95 + 2.3723 / df + 2.8225 / df**2 + 2.556 / df**3  # the series in 1 / df
