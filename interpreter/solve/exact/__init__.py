"""The general method: positions in, the value of all that can follow them out.

`explorer.py` sets up the search in `graph.py`; `cycles.py` walks the graph; `values.py` values it
and checks the result; `standoff.py` finds where the rules leave the value open.
"""
