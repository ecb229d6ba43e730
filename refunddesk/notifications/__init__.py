"""Telling others what became of a case."""
