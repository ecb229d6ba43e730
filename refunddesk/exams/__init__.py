"""Holds the exam that a client passes to earn a certificate. `cli.exam` generates its tasks."""
