"""Holds the template tags, where Django looks for them."""
