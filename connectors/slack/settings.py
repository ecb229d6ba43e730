"""A Slack connection's settings."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from connectors.connector import Setting
from connectors.http import Given, base_url_setting, pace_setting

REQUESTS_PER_SECOND = 1
"""Slack allows about one message a second in a channel. Reads are not paced."""

FORM = (
    Setting(
        name="bot_token",
        label="Bot token",
        help="Of your own Slack app; it starts with xoxb-. Give the app the scopes chat:write"
        " and channels:history (groups:history for a private channel). With users:read and"
        " users:read.email too, owners are mentioned.",
        required=True,
        secret=True,
    ),
    Setting(
        name="channel",
        label="Channel ID",
        help="Where held cases are told, such as C0123456789. It is at the foot of the"
        " channel's details. Invite the app to the channel first.",
        required=True,
    ),
    Setting(
        name="follow_up_channel",
        label="Channel ID for follow-ups",
        help="Leave it empty to tell them in the same channel.",
    ),
    base_url_setting("GovSlack, or a stand-in such as refunddesk sandbox slack"),
    pace_setting(REQUESTS_PER_SECOND),
)


@dataclass(frozen=True, kw_only=True)
class Settings:
    bot_token: str = field(repr=False)
    channel: str
    follow_up_channel: str
    base_url: str
    requests_per_second: int


def parse_settings(values: Mapping[str, Any]) -> Settings:
    given = Given(values, FORM, title="Slack")
    token = given.word("bot_token", r"xoxb-[!-~]{1,500}", advice="Give a token that starts xoxb-.")
    channel = _channel(given, "channel")
    return Settings(
        bot_token=token,
        channel=channel,
        follow_up_channel=_channel(given, "follow_up_channel") or channel,
        base_url=given.base_url() or "https://slack.com",
        requests_per_second=given.requests_per_second(default=REQUESTS_PER_SECOND),
    )


def _channel(given: Given, name: str) -> str:
    advice = "Give the channel's ID, such as C0123456789, not its name."
    return given.word(name, r"[CG][A-Z0-9]{8,30}", advice=advice)
