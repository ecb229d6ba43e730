"""The `refunddesk` command: its subcommands, the demo, and serving."""
