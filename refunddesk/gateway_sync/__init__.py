"""Learning of changes at a gateway, by its webhooks and a periodic sync."""
