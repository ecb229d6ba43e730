"""The books against the gateways' reports."""
