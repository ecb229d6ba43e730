"""Tell customers where their refund stands, by email and on a private status page.

`email_triggers` queues an email when a case changes, and `queue_email` when someone asks.
`send_email` is the job that has `compose` fill one of the `templates`, and sends it.
"""
