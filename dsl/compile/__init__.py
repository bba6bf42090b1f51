"""Trees in, a `Ruleset` out: names, types, lowering to the core, and the proof of concealment.

`lower.py` runs the phases in order.
"""
