"""Rules in; out, an estimate of what any position is worth, and a search that uses it.

This is for games too large to solve. `features.py` reads a position from the core's variables,
`network.py` values it, `search.py` looks ahead through a turn, `selfplay.py` plays and learns from
games, and `training.py` decides what is learnt and stores it.
"""
