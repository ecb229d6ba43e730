"""A simulator that the real Stripe SDK can talk to."""

from sandbox.common.errors import SandboxError
from sandbox.stripe.billing import NewLine
from sandbox.stripe.controls import StripeSandbox

__all__ = ["NewLine", "SandboxError", "StripeSandbox"]
