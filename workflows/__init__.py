"""The stages of a refund. Every way in (API, desk, commands) writes through these functions."""
