"""The pages of an order and of a payment."""
