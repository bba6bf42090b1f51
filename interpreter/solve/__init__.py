"""A ruleset and a goal in, values under best play out. `solver.py` picks the method."""
