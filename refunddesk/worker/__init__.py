"""Runs the jobs and the sweep that `registry.py` lists, by Celery or by threads."""
