"""Hand records to auditors and customers: exports, evidence packs, seals and personal data."""
