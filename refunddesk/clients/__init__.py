"""Clients' access: claimants, keys, certificates and exams."""
