"""Names what a release's sample holds, for the script that writes it and the tests that open it."""

DUMP, WAITING = "postgresql.sql", "waiting.json"
SECRETS = ("secret_key", "encryption_keys")
EXPORTS = ("refunds", "journal")
FINANCE = "finance@example.com"
