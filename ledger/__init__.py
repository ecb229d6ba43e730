"""Keeps the double-entry journal, and reconciles it. It knows refunds only by opaque references."""
