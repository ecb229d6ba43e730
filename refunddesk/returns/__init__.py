"""Get the goods back: buy a return label, track the parcel, and record what arrives.

A return that never comes is chased by `staff.overdue_returns`.
"""
