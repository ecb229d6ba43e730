"""Keep network calls out of database transactions, and from holding a database connection."""

from django.db import connection

from core import db_pool


class CallInTransaction(AssertionError):
    """Marks a bug: locks would wait on the other system, and no rollback could undo the call."""


def require_no_transaction() -> None:
    """Raise if this thread has a transaction open. The one that wraps a test does not count."""
    if any(not getattr(block, "_from_testcase", False) for block in connection.atomic_blocks):
        raise CallInTransaction("A network call was about to be made inside a transaction.")


def before_network_call() -> None:
    """Require that no transaction is open, and let other jobs have this one's connection."""
    require_no_transaction()
    db_pool.give_back()
