"""Send email, by SMTP or into a folder. `notifications` and `staff` decide what it says."""
