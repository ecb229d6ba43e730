"""Turn a tagged help desk ticket into a case, and answer on it.

`ticket_sync` notices a ticket, `parser` reads it, and `open_case` requests the refund or has
`clarify` ask the sender. `replies` writes the case's news there.
"""
