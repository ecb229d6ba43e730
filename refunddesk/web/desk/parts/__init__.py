"""Holds the parts that several of the desk's pages show."""
