"""Serves agents over MCP and A2A, with one set of tools for both."""
