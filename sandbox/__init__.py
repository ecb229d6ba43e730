"""Simulators of other companies' APIs, for the demo, the tests and rehearsals."""
