"""Tell integrations of a case's changes, by signed HTTP callbacks.

`enqueue` stores a delivery in the case's transaction, `deliver` is the job that retries it, and
`send` makes one attempt. Admins manage the receivers through `endpoints`.
"""
