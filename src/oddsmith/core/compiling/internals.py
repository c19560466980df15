"""What kernels need from Numba beyond its public interface. Only `shortcuts`, which can be done without, uses more."""

import os

import numba

from oddsmith.core.errors import InputError

try:
    from numba.core import cgutils, event
    from numba.core.types.containers import BaseTuple
    from numba.core.typing.templates import (
        AbstractTemplate,
        infer_getattr,
        infer_global,
        make_overload_method_template,
    )
except ImportError as error:
    raise InputError(
        f"Oddsmith cannot run on Numba {numba.__version__} ({error}). Install Oddsmith again to get one that fits."
    ) from None

# The shortcuts are taken only with the release that they were tested on.
TAKES_SHORTCUTS = numba.__version__.startswith("0.68.") and not os.environ.get("ODDSMITH_NO_SHORTCUTS")

__all__ = [
    "TAKES_SHORTCUTS",
    "AbstractTemplate",
    "BaseTuple",
    "cgutils",
    "event",
    "infer_getattr",
    "infer_global",
    "make_overload_method_template",
]
