"""What every other package stands on: money, tenants, people, connections, the audit chain."""
