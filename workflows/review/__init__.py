"""Stage 4: people decide a held case, or revise, question, reopen or withdraw it.

The way in is `decisions.decide`, and the vote that completes the quorum calls `approve` next.
`failed_refunds` and `outside_refunds` are for decisions after money has moved, or failed to.
"""
