"""A ruleset in; its rules in plain English out, as data for any front end to draw.

`whole.sheet` is the rule sheet, `pad.score_pad` a blank score sheet, and `brief` the few lines
shown as a game starts. No rule here knows any game. The work goes in three stages:

1. `values` and `live` rewrite the syntax tree for the options in force: figures are filled in,
   definitions and routines are written out, and what can never happen is taken away.
2. `nouns`, `sums`, `functions` and `clauses`, each a class built on the one before, put values
   into words, and `steps` does the same for statements.
3. `setup`, `turn`, `scoring`, `endings` and `variant` each make their sections of the sheet.
"""
