"""Holds the pages that find work: the queue, its filters, and search."""
