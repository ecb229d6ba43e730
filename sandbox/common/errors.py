"""The two ways in which a simulator refuses."""

from typing import get_args

from sandbox.common.messages import Reply


class Refusal(Exception):
    """Ends an API request with a reply in the provider's own words."""

    def __init__(self, reply: Reply) -> None:
        super().__init__(reply.status)
        self.reply = reply


class SandboxError(Exception):
    """Refuses a control. Its reply has Stripe's form, so Stripe's API raises it too."""

    def __init__(
        self, message: str, status: int = 400, kind: str = "invalid_request_error", **details: str
    ) -> None:
        super().__init__(message)
        self.reply = Reply.of({"error": {"type": kind, "message": message, **details}}, status)


def require_choice(value: str, choices: object) -> None:
    if value not in get_args(choices):
        raise SandboxError(f"'{value}' is not one of {', '.join(get_args(choices))}.")


def require_duration(seconds: float) -> float:
    if not 0 <= seconds <= 10**9:
        raise SandboxError("A duration must be from 0 to 1,000,000,000 seconds.")
    return seconds
