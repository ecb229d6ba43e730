"""Holds the review screen, on which a person approves, rejects or revises one case."""
