"""Fits procedures to one question about odds. `plans` holds the steps."""
