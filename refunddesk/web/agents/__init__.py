"""MCP and A2A."""
