"""Sending email, by SMTP or into a folder."""
