"""Measures the speed of the whole, on PostgreSQL, Redis and real workers."""
