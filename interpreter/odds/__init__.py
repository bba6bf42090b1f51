"""A question about dice in, its chances out: exact, bounded, or estimated and labelled so.

`questions` is the way in for an expression, `chances` for a ruleset's own tables, and `position`
for a player's view. An expression is translated into `terms` over pools of dice, which `counting`
splits into independent parts and `sweep` goes through face by face, all in plain Python. Only what
depends on play (`turn`, `playing_for`) needs the kernel.
"""
