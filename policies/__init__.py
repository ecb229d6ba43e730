"""Policy versions, and pure functions from rules and facts to amount, working and checks."""
