"""Approve a proposal and reserve its money, or release that again."""
