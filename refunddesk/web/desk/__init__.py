"""Holds the pages on which staff work: the queue, reviews, follow-ups, purchases and disputes."""
