"""How blackjack's figures are put in words."""

from oddsmith.workbench.results.base import Terms

TERMS = Terms(in_bets=True, conditions="off the top", conditions_in_full="off the top of the shoe")
