"""Help whoever runs the servers: the doctor, the kill switch, key rotation and disk checks."""
