"""Tasks that a case leaves to do in another system. None moves money."""
