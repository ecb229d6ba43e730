"""Tell the team, in its chat, of held cases and follow-ups."""
