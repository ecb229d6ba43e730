"""What the help desks' connectors share."""
