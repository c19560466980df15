"""The rules of blackjack, each written once as a plain function. `tables` asks them about every hand.

    hands       what a card makes of the player's hand
    dealer      the same for the dealer's, and where the dealer stops
    wagers      what a double or a split makes of the stake
    choices     the legal actions
    payoffs     what a finished hand wins
    situations  what a table player is told, and the row of a chart that it falls in

docs/adding-a-rule.md follows one rule through them.
"""
