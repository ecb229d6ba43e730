"""The review screen of one case."""
