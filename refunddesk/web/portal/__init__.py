"""Holds the pages that customers see."""
