"""Who may authorise what: people, clients and their bounds, decisions and approvals."""
