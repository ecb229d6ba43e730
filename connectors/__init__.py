"""Other companies' APIs as frozen dataclasses. Nothing here touches the database."""
