"""Connect to Stripe through its own SDK."""

from connectors.stripe.gateway import StripeGateway

__all__ = ["StripeGateway"]
