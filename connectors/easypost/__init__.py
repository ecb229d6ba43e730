"""EasyPost: return labels, and their tracking."""

from connectors.easypost.carrier import EasyPostCarrier

__all__ = ["EasyPostCarrier"]
