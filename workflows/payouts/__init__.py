"""Payouts that a person makes: their rails, instructions and bank references.

The way in is `payout_task.describe`, which tells finance what to pay. `submit.without_gateway`
starts such a payout, and records and confirms it next.
"""
