"""The framework that every simulator is built on.

A simulator subclasses `Sandbox`, or `GatewaySandbox` if it holds payments. A request goes from
`server` through `pipeline` to the simulator's `_route`, and a control through `controls`.
"""

from sandbox.common.errors import Refusal, SandboxError
from sandbox.common.gateway import GatewaySandbox
from sandbox.common.messages import Reply, Request
from sandbox.common.pipeline import Call

__all__ = ["Call", "GatewaySandbox", "Refusal", "Reply", "Request", "SandboxError"]
