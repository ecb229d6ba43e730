"""Orders that live in a shop: fetching them, and telling the shop what was refunded."""
