"""Holds the pages of exports, evidence packs and a customer's data."""
