"""Figures about the work, counted in the background and read from daily tallies."""
