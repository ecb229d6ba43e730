"""The exam that a client passes to earn a certificate."""
