"""Best play: the greatest or least chance or mean, when some choosers choose as well as they can.

`mapping` follows every draw and every free answer into a `Graph`, `iteration` finds what each node
is worth, and `solving` drives both within the limits. `review` and `secrets` read the solution.
"""
