"""A simulator for a merchant's own system, which the declarations in examples/ talk to."""

from sandbox.own_system.server import OwnSystemSandbox

__all__ = ["OwnSystemSandbox"]
