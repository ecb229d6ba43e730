"""Drives a real Refunddesk from outside. The tests and the benchmarks both use it."""
