"""Holds what all other packages use: money, merchants, people, connections and the audit chain."""
