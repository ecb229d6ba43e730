"""Holds what REST, MCP and A2A share: admitting a key, the caller, the operations and errors."""
