"""Holds the dashboard and the monthly statement, with their charts."""
