"""Connect to Gorgias through its REST API."""

from connectors.gorgias.desk import GorgiasHelpDesk

__all__ = ["GorgiasHelpDesk"]
