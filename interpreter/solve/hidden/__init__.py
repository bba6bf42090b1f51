"""Games with secrets, for two: a ruleset in; its value, with proved bounds, and best play out.

`bluffing` lists the rounds, `positions` the positions of one, `rounds` splits it into subgames,
`subgame` lays one out and `equilibrium` solves it. `strategy` finds a player's view among them.
"""
