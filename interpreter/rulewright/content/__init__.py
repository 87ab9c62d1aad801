"""Reads the files that hold tables, items and characters, with the place of each cell."""
