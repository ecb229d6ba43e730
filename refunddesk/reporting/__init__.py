"""Count audit events into daily tallies, and show them as a dashboard, a report and metrics."""
