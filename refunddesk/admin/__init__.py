"""Let an admin set a merchant up: its settings, people, policy and connections."""
