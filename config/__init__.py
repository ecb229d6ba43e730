"""Holds the settings, the root URLs, WSGI, the Celery app and the database backends."""
