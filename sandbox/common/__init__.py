"""What all the stand-ins share."""

from sandbox.common.calls import Call, Trouble
from sandbox.common.courier import SignedEvent
from sandbox.common.errors import SandboxError
from sandbox.common.faults import Fault
from sandbox.common.gateway import Change, GatewaySandbox
from sandbox.common.messages import Json, Refusal, Reply, Request
from sandbox.common.money import Dispute, Event, Payment, Refund, Subject
from sandbox.common.service import News, ServiceSandbox
from sandbox.common.timeline import timestamp

__all__ = [
    "Call",
    "Change",
    "Dispute",
    "Event",
    "Fault",
    "GatewaySandbox",
    "Json",
    "News",
    "Payment",
    "Refund",
    "Refusal",
    "Reply",
    "Request",
    "SandboxError",
    "ServiceSandbox",
    "SignedEvent",
    "Subject",
    "Trouble",
    "timestamp",
]
