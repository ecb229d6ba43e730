"""The sample shop that `refunddesk demo` serves."""
