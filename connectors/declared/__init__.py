"""Connect to a merchant's own system, as its declaration describes. This is the kind `http`."""

from connectors.declared.connector import DeclaredConnector

__all__ = ["DeclaredConnector"]
