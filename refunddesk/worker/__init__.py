"""Runs the jobs and the sweep that `registry.py` lists, in a Celery worker or in a web process."""
