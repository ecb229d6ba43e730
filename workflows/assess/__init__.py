"""Run every check on a case, and reach a verdict."""
