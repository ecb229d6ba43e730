"""Holds the pages for signing in, two-factor codes, invitations and the first admin."""
