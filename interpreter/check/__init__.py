"""A ruleset in, findings out: its own tests, and faults shown by proof or by play."""
