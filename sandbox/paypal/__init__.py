"""A simulator of the parts of PayPal's REST API that the connector uses."""

from sandbox.paypal.server import PayPalSandbox

__all__ = ["PayPalSandbox"]
