"""Speaks A2A 1.0 over JSON-RPC. A task is a case, and nothing else is stored."""
