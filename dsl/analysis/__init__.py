"""Facts about a ruleset, read from its core program. Each is proved or unknown.

Apart from the two machines, this is the only code that inspects the core's instructions. It rests
on three modules: `graph` is the flow graph, `worklist` is the one way to iterate over a graph, and
`facts` declares a fact and keeps it on the ruleset. Every other module states a family of facts.
"""
