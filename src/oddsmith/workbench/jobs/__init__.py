"""The jobs that any game gets, one module for each command. A module is imported when it is first named."""

from typing import TYPE_CHECKING

from oddsmith.core.lazy import modules_on_demand

if TYPE_CHECKING:
    from oddsmith.workbench.jobs import (  # noqa: F401
        advising,
        comparing,
        grading,
        listing,
        marking,
        simulating,
        solving,
        studying,
        training,
        tuning,
    )
else:
    __getattr__ = modules_on_demand(__name__)
