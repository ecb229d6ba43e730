"""Holds the REST API. The docstrings of its views and schemas are the text of /api/schema/."""
