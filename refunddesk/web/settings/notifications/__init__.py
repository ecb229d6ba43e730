"""The pages about callbacks and messages."""
