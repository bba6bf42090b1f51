"""What a ruleset is once it is compiled: a flat program over a flat list of integers.

`values.py` and `instructions.py` are its parts, `ruleset.py` says what they stand for, and
`evaluate.py`, `operations.py`, `functions.py` and `matching.py` say what they mean.
"""
