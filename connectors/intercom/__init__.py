"""Connect to Intercom through its REST API. What we call a ticket is a conversation there."""

from connectors.intercom.desk import IntercomHelpDesk

__all__ = ["IntercomHelpDesk"]
