"""Keep our copies of help desk tickets, and tell whether a customer is answered on theirs.

`tickets` opens cases and writes replies. These records lie below it, since `notifications` must
know not to email a customer who is answered on a ticket.
"""
