"""Goods on their way back: the label, its tracking, and returns that never come."""
