"""Games in which each turn fills a box: one turn's graph, valued for every card.

`turn.py` proves the structure and builds the graph, `counter.py` sets a bonus's running total
apart, `cards.py` finds the best mean of every card, and `loops.py` has the inner loops. Against
opponents, `forecast.py` estimates who will win, and `endgame.py` works it out for the last rounds.
"""
