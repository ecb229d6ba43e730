"""Show a case: as JSON, and in sentences for the customer in their language."""
