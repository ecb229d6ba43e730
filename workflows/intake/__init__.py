"""Orders and requests coming in: identity, policy and bounds."""
