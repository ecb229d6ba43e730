"""Connect to Zendesk Support through its REST API."""

from connectors.zendesk.desk import ZendeskHelpDesk

__all__ = ["ZendeskHelpDesk"]
