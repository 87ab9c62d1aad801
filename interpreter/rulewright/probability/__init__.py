"""Exact odds, and simulation for what is too large."""
