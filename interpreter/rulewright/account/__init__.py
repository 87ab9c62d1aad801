"""An account of a step that reads like a table's talk.

Play does none of this work. When a host asks, `witness` runs the step again from its tape and
follows each roll to what it meets, and `teller` picks the lines that one viewer may read.
"""
