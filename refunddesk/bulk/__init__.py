"""Handle many things at once: request or approve refunds, and import a file of orders."""
