"""Holds the pages about clients: agents and integrations that have a key."""
