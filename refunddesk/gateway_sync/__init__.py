"""Learn of changes at a gateway, by its `webhooks` and a periodic `sync`.

Neither trusts what it is told about a refund: both queue `reads` of the payment.
"""
