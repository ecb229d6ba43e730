"""The base of every stand-in but Stripe's, whose idempotency keys follow other rules."""

from abc import abstractmethod
from typing import ClassVar

from sandbox.common.calls import Call, Calls, Effect, Trouble
from sandbox.common.courier import Courier, E
from sandbox.common.messages import Reply, Request
from sandbox.common.sandbox import Sandbox
from sandbox.common.timeline import Timeline


class RoutedSandbox(Sandbox[E]):
    key_seconds: ClassVar[int] = 0
    """How long it keeps an idempotency key."""
    logged: ClassVar[tuple[Effect, ...]] = ("other",)
    """The calls that `writes` lists."""

    def __init__(
        self,
        timeline: Timeline[E],
        courier: Courier[E],
        *,
        host: str,
        port: int,
        webhook_url: str | None,
    ) -> None:
        self._calls = Calls(
            timeline, self._route, self._trouble, key_seconds=self.key_seconds, logged=self.logged
        )
        super().__init__(timeline, courier, self._calls, host=host, port=port)
        self.set_webhook_url(webhook_url)
        self.exchanges: list[tuple[Request, Reply | None]] | None = None  # a list turns it on

    @abstractmethod
    def _route(self, request: Request) -> Call:
        """Under the lock. Check the credentials and the parameters, or raise `Refusal`."""

    @abstractmethod
    def _trouble(self, trouble: Trouble, call: Call) -> Reply:
        """How this system words a failure that a fault or a key brought about."""

    def _handle(self, request: Request) -> Reply | None:
        reply = self._calls.handle(request)
        if self.exchanges is not None:
            self.exchanges.append((request, reply))
        return reply
