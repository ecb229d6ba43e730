"""Stage 3: store an evaluation as a proposal with legs, and give a held case to a reviewer.

The way in is `proposals.store_evaluation`. A held case goes to `review` next, and an issued one
straight to `approve`.
"""
