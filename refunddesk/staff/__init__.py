"""Sharing out the work: review locks, holiday cover, reminders and notices."""
