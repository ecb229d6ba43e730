"""Talk to other companies' APIs and read their files. Nothing here touches the database."""
