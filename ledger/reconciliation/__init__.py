"""Reconcile reports with the journal: stage rows, import and book them, match, then open breaks.

Whatever is done for every row is one SQL statement. Python sees only the rows that disagree.
"""
