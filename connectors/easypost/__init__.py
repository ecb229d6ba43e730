"""Buy and track return labels at EasyPost."""

from connectors.easypost.carrier import EasyPostCarrier

__all__ = ["EasyPostCarrier"]
