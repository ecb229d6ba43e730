"""Holds the PostgreSQL backend."""
