"""Share out and chase the work: review locks, holiday cover, reminders and notices."""
