"""Holds the subcommands, where Django looks for them."""
