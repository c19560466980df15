"""Exact values, by listing every hand that the player and the dealer can hold.

Every ordering of the same cards is equally likely. So the chance of coming to hold a hand is the
number of orderings that the strategy lets through, times the chance of any one of them:

    value of a round = Σ over hands and up cards of  paths × weight × what the chosen action wins

Only `paths` and the choice depend on the strategy. The rest is worked out once for a shoe.
docs/solver.md follows this through by hand on a tiny deck.

Words, as this package uses them:

    card        A card's value, numbered as a chart's columns are, so that T, J, Q and K are one card.
                `up` is the dealer's up card. Where the symbol on a card matters, it is called a rank.
    hand        A multiset of cards.
    rule hand   The little that the rules ask about a hand, by its number in `Tables.hands`.
    opening     A hand's first two cards.
    graph       Some openings and all that can follow them. A node is a hand with a wager on it,
                and a link leads from a node to the same hand with one more card.
    plain node  One with the wager that its graph begins with. The classic game has no others.
    path        An ordering of a node's cards that a strategy would draw without stopping sooner.
    weight      The chance of one ordering of a node's cards, together with the up card.
    value       Expected winnings, in initial bets. Unless it is said to be conditional, a value has
                been multiplied by its node's weight, so that values add up with no further factor.
    immediate   The part of an action's value that owes nothing to later decisions.
    first, added
                The hand of a split that keeps the wager, and the others.

The modules, in reading order:

    What depends only on the rules and the kinds of card
        constants     names for places along the arrays' axes
        hands         every hand
        graphs        the hands that follow some openings, with their legal actions
        cells         where each of their decisions belongs in a chart
        prices        the table of payoffs, arranged for the dealer's sums
        dealer_hands  the hands that the dealer must draw to
    What depends on the shoe too
        openings      the unsplit round's openings, and the pairs among them
        dealer        each node's weight, and the value of standing on it
        immediate     from those, the immediate value of every action
        splits        a split as a sum over single hands
        weights       all of that for one shoe
    What depends on a strategy too
        strategies    the value of a fixed strategy
        optimal       the best play for each hand's exact cards
        mistakes      where one strategy loses to another
        best_chart    the best strategy that fits on a chart
        as_played     a chart without the cells that it never uses
        batch         the values of many charts at once
        decisions     best play's values, for grading a round while it is played
    The way in
        solver        one game's answers
"""
