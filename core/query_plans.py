"""Have PostgreSQL plan a query for its own values."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import connection


@contextmanager
def custom_plans() -> Iterator[None]:
    """Plan each of the block's queries anew. Use it inside a transaction or a snapshot.

    A repeated statement otherwise gets one plan for all values. That plan cannot use a partial
    index, and may read a whole table in search of a rare value.
    """
    if connection.vendor != "postgresql":
        yield
        return
    with connection.cursor() as cursor:
        cursor.execute("SET LOCAL plan_cache_mode = force_custom_plan")
        yield
        cursor.execute("SET LOCAL plan_cache_mode TO DEFAULT")
