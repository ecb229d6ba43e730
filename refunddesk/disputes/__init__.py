"""Answering chargebacks and inquiries in time."""
