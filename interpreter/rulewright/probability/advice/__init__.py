"""What each answer to a waiting question is worth.

`ranking` solves the rest of the game if it can, and otherwise has `playouts` estimate. Where the
answers are too many to try, `search` picks some. `exposure` tells whether secrets come into it.
"""
