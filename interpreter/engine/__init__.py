"""A ruleset and a state in, the next state out; and what each player may know of it."""
