"""Stage 7, the last: read the gateway, verify each refund by what it shows, and book it.

The way in is `payment_reads.refresh`, which stores a read in the `mirror`, our copy of the
gateway's records. Intake and sending use `Readings`, to store it in their own transaction.
`advance` then calls `verify.follow_legs` and `verify.conclude`.
"""
