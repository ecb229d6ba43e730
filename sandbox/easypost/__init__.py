"""A simulator for EasyPost."""

from sandbox.easypost.server import EasyPostSandbox

__all__ = ["EasyPostSandbox"]
