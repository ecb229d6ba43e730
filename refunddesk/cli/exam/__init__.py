"""Sets an exam: a practice shop on the sandbox, and its customers' messages."""
