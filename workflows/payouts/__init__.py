"""Payouts that a person makes: their rails, instructions and bank references."""
