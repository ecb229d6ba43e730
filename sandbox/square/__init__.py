"""A simulator of the parts of Square's API that the connector uses."""

from sandbox.square.server import SquareSandbox

__all__ = ["SquareSandbox"]
