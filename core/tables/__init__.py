"""Read users' files as text, tables, numbers and times, and write the tables that we export."""
