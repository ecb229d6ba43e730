"""Help-desk tickets: turning a tagged one into a case, and answering it."""
