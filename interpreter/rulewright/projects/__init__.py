"""A game in several files: its settings, its files, and which of them use which."""
