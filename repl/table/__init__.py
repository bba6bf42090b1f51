"""Moves in, and what each player's screen shows out. Nothing here prints or reads keys.

`host.py` runs the game. `screen.py` makes the plain data of `model.py` from a view, with the help
of `panels.py` (dice), `grids.py` (cards and tables), `facts.py` (words) and `offers.py` (moves).
`spoken.py` reads a move as a person types it.
"""
