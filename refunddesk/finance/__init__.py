"""Reconcile the books against the gateways' settlement reports, and close months."""
