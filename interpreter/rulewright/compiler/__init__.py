"""From a checked program, through the intermediate form, to Python functions."""
