"""Running the outbox, by Celery or by threads."""
