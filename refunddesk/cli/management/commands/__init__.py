"""Holds one module for each subcommand. `main.GROUPS` lists them for the help."""
