"""Connect to PayPal through its REST API."""

from connectors.paypal.gateway import PayPalGateway

__all__ = ["PayPalGateway"]
