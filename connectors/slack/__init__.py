"""Connect to Slack through its Web API."""

from connectors.slack.chat import SlackChat

__all__ = ["SlackChat"]
