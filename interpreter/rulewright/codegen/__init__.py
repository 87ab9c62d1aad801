"""From the intermediate form to Python functions."""
