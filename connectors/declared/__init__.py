"""The kind `http`: a merchant's own system, described by a declaration."""

from connectors.declared.connector import DeclaredConnector

__all__ = ["DeclaredConnector"]
