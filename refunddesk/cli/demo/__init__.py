"""Builds the sample shop that `refunddesk demo` serves."""
