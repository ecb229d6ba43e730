"""Provides the database cache that holds the sign-in throttles."""

from typing import Any

from django.core.cache.backends import db
from django.db import transaction


class DatabaseCache(db.DatabaseCache):
    def add(self, *args: Any, **kwargs: Any) -> bool:
        """Add a key. Raise in an outage, or a person would be told "too many attempts"."""
        with transaction.atomic():
            return super().add(*args, **kwargs)
