"""The kinds of connection that can be made."""

from connectors.gateway import Gateway
from connectors.stripe import StripeGateway

GATEWAYS: dict[str, type[Gateway]] = {"stripe": StripeGateway}
