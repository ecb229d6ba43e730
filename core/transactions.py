"""Assert that no network call is made inside a database transaction."""

from django.db import connection


class CallInTransaction(AssertionError):
    """Marks a bug: locks would wait on the other system, and no rollback could undo the call."""


def require_no_transaction() -> None:
    """Raise if this thread has a transaction open. The one that wraps a test does not count."""
    if any(not getattr(block, "_from_testcase", False) for block in connection.atomic_blocks):
        raise CallInTransaction("A network call was about to be made inside a transaction.")
