"""Play: tapes, questions, events and the values that cross to a host program."""
