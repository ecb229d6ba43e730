"""The pages of exports and evidence."""
