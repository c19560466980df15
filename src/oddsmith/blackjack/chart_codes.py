"""What a chart's codes mean, and the rows that charts have."""

from oddsmith.blackjack.tables import DOUBLE, HIT, SPLIT, STAND, SURRENDER

# Each code's actions, in the order tried. Standing is the last resort.
CODES = {
    "S": (STAND,),
    "H": (HIT,),
    "Ds": (DOUBLE, STAND),
    "Dh": (DOUBLE, HIT),
    "P": (SPLIT,),
    "Rs": (SURRENDER, STAND),
    "Rh": (SURRENDER, HIT),
    "Rp": (SURRENDER, SPLIT),
}
NEVER_MET = "·"  # only for showing: the player never comes to this cell
KINDS = ("hard", "soft", "pair")
IMPLIED_HITS = ("hard 4", "soft 12")  # only an unsplittable pair makes these, so charts leave them out
