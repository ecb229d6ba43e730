"""How a case is shown: its JSON, its sentences, and their languages."""
