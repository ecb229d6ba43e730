"""Stage 1: take in orders, and requests for refunds or quotes.

The way in is `refund_requests.request_refund`. In one transaction it calls `assess` next, then
`propose` and, if every check passed, `approve`. Orders come in by `orders.save_order`.
"""
