"""Connect to Square through its REST API."""

from connectors.square.gateway import SquareGateway

__all__ = ["SquareGateway"]
