"""The records of a refund, and what follows from them. `workflows` moves them from state to state.

In `models`, an Order is paid by Payments. A Case asks for a refund, an Assessment checks it, a
Proposal prices it, and each Leg of that repays one payment.

`locks` locks a purchase and returns its `context`, from which the rest is worked out:

balance            what a payment has left, and reserving from it
policy_facts       the calculator's input, with `customer_history` and `returned_goods`
preconditions      what has changed under a proposal
unlisted_refunds   money that a gateway counts as refunded, but does not list
retracted_payouts  manual payouts that may have been made after all

`queries` finds orders and payments by reference, and `modes` tells test money from live money.
"""
