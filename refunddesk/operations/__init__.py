"""What whoever runs the servers needs: health, and rotating keys."""
