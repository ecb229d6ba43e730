"""What can happen to a worker: it dies or stalls, it is overtaken, or its call times out."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress

from django.db import connection, transaction

from connectors.connector import ConnectorError, Unreachable
from connectors.gateway import Unknown
from sandbox.common import SandboxError


class Killed(BaseException):
    """No `except Exception` sees it, so nothing is tidied up but the open transaction."""


@contextmanager
def killed_at_statement(number, tally):
    left = number

    def count_down(execute, sql, *rest):
        nonlocal left
        if "SAVEPOINT" not in sql and (left := left - 1) == 0:
            raise Killed
        return execute(sql, *rest)

    with surviving("at a statement", tally), connection.execute_wrapper(count_down):
        yield


@contextmanager
def after_a_read(sandbox, gap, action):
    """Run `action` between two transactions, in that numbered gap after the gateway was asked.

    So it can land wherever another process could, however the work is cut into transactions.
    """
    asked_before, depth, left = sandbox.request_counts(), len(connection.atomic_blocks), gap

    def count_down(execute, sql, *rest):
        nonlocal left
        begins = sql.startswith("SAVEPOINT") and len(connection.atomic_blocks) == depth
        if begins and left and sandbox.request_counts() != asked_before and not (left := left - 1):
            action()
        return execute(sql, *rest)

    with connection.execute_wrapper(count_down):
        yield


@contextmanager
def surviving(where, tally):
    try:
        yield
    except Killed:
        tally.saw(f"killed {where}")
        # Outside a step there is no transaction in real life, only the test's own.
        transaction.set_rollback(False)


class Line:
    """Stands between the workers and the connector's `send`, which still makes the real call.

    A call that hangs at the sandbox times out at once, instead of after 30 seconds, and the
    sandbox finishes it at `hang_up`. So does a dispute's evidence, which meets the same faults.
    """

    def __init__(self, sandbox, gateway, *, after_each):
        self.sandbox, self.after_each = sandbox, after_each
        self.real_send, gateway.send = gateway.send, self.send
        self.real_answer, gateway.answer_dispute = gateway.answer_dispute, self.answer_dispute
        self.pool, self.hanging = ThreadPoolExecutor(32), []
        self.interruptions = {}

    @contextmanager
    def interrupted(self, moment, action):
        """Run `action` just "before" or "after" the next call."""
        self.interruptions[moment] = action
        try:
            yield
        finally:
            self.interruptions.clear()

    def send(self, parameters, *, key):
        self._interrupt("before")
        outcome = self._outcome(self.pool.submit(self.real_send, parameters, key=key))
        self.after_each()
        self._interrupt("after")
        return outcome

    def answer_dispute(self, rebuttal, **options):
        if self._outcome(self.pool.submit(self.real_answer, rebuttal, **options)):
            raise Unreachable("The call timed out.")

    def _interrupt(self, moment):
        if action := self.interruptions.pop(moment, None):
            action()

    def _outcome(self, call):
        while True:
            with suppress(TimeoutError):
                return call.result(timeout=0.01)
            with suppress(SandboxError):
                self.sandbox.wait_for_hang(len(self.hanging) + 1, timeout_seconds=0)
                self.hanging.append(call)
                return Unknown("The call timed out.")

    def hang_up(self):
        while self.hanging:
            self.sandbox.release_hangs()
            with suppress(TimeoutError):  # evidence can take several calls, and hang again
                with suppress(ConnectorError):
                    self.hanging[-1].result(timeout=0.05)
                self.hanging.pop()

    def close(self):
        self.hang_up()
        self.pool.shutdown()
