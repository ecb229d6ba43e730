"""The queue, and search."""
