"""Stores policy versions, and calculates a refund's amount, breakdown and checks from facts."""
