"""Settings, root URLs, the Celery app and the `refunddesk` command."""
