"""Pools, hands and lists of rolls, drawn all at once and told apart only as far as a rule can.

`tracing` runs the code that follows a draw on symbols (`terms`, `lists`, `sources`), and notes the
values that it depends on. `solving` finds the odds of those, by a sweep from face to face
(`schedule`, `sweeping`), with one witness for each: a set of draws that gives it. `foresight` then
runs the real code on each witness, so results, errors and refusals are all the rule's own.
"""
