"""Holds finance's pages: reconciliation, breaks, the journal, months, figures and exports."""
