"""Holds the `refunddesk` command: its subcommands, the demo, and the web server."""
