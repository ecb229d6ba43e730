"""Serves everything that comes in over HTTP.

People use `desk`, `finance`, `settings`, `accounts` and `portal`, which share `common`. Programs
use `api` (REST) and `agents` (MCP and A2A), which share `calls`.
"""
