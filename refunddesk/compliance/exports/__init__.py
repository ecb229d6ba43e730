"""Export refunds, the journal, the reconciliation, breaks and the audit trail as tables."""
