"""Bring a case up to date with the gateway and the clock."""
