"""What leaves the building: exports, evidence packs, the audit seal and a customer's data."""
