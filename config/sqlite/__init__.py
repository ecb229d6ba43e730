"""Holds the SQLite backend, and the lock that its writers queue on."""
