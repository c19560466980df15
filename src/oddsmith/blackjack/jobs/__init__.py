"""The jobs that only blackjack has, one module for each command. A module is imported when it is first named."""

from typing import TYPE_CHECKING

from oddsmith.core.lazy import modules_on_demand

if TYPE_CHECKING:
    from oddsmith.blackjack.jobs import (  # noqa: F401
        asking,
        charting,
        counting,
        evolving_counts,
        explaining_rules,
        listing_rules,
        replaying,
    )
else:
    __getattr__ = modules_on_demand(__name__)
