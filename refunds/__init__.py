"""Orders, payments, cases, proposals and legs: their states, and the reserved balance."""
