"""Hold what the help desks' connectors share."""
