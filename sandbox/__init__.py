"""Stand-in servers for other companies' APIs, for the demo, the tests and rehearsals."""
