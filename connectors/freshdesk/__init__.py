"""Connect to Freshdesk through its REST API."""

from connectors.freshdesk.desk import FreshdeskHelpDesk

__all__ = ["FreshdeskHelpDesk"]
