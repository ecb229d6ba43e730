"""Manage what API clients may do, review how they do it, and verify their customers by code."""
