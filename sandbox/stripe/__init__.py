"""A stateful, in-memory server that the real Stripe SDK can talk to."""

from sandbox.common.courier import SignedEvent
from sandbox.common.faults import Fault
from sandbox.common.judge import PaymentRecord, RefundRecord, WriteRecord
from sandbox.stripe.billing import NewLine
from sandbox.stripe.controls import StripeSandbox
from sandbox.stripe.controls.server import API_KEY, WEBHOOK_SECRET
from sandbox.stripe.errors import SandboxError

__all__ = [
    "API_KEY",
    "WEBHOOK_SECRET",
    "Fault",
    "NewLine",
    "PaymentRecord",
    "RefundRecord",
    "SandboxError",
    "SignedEvent",
    "StripeSandbox",
    "WriteRecord",
]
