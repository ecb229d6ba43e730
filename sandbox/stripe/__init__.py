"""A simulator that the real Stripe SDK can talk to."""

from sandbox.common.errors import SandboxError
from sandbox.stripe.billing import NewLine
from sandbox.stripe.controls import StripeSandbox
from sandbox.stripe.server import API_KEY

__all__ = ["API_KEY", "NewLine", "SandboxError", "StripeSandbox"]
