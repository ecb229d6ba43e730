"""A simulator for Slack's Web API."""

from sandbox.slack.server import SlackSandbox

__all__ = ["SlackSandbox"]
