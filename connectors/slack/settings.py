from connectors.http import fields

_CHANNEL = r"[CG][A-Z0-9]{8,30}"
_NOT_A_CHANNEL = "Give the channel's ID, such as C0123456789, not its name."


class Settings(fields.ConnectorSettings):
    title = "Slack"

    bot_token = fields.word(
        "Bot token",
        "Of your own Slack app; it starts with xoxb-. Give the app the scopes chat:write"
        " and channels:history (groups:history for a private channel). With users:read and"
        " users:read.email too, owners are mentioned.",
        pattern=r"xoxb-[!-~]{1,500}",
        advice="Give a token that starts xoxb-.",
        required=True,
        secret=True,
    )
    channel = fields.word(
        "Channel ID",
        "Where held cases are told, such as C0123456789. It is at the foot of the"
        " channel's details. Invite the app to the channel first.",
        pattern=_CHANNEL,
        advice=_NOT_A_CHANNEL,
        required=True,
    )
    follow_up_channel = fields.word(
        "Channel ID for follow-ups",
        "Leave it empty to tell them in the same channel.",
        pattern=_CHANNEL,
        advice=_NOT_A_CHANNEL,
    )
    base_url = fields.base_url("GovSlack, or a simulator such as refunddesk sandbox slack")
    # Slack allows about one message a second in a channel. Reads are not paced.
    requests_per_second = fields.pace(1)

    @property
    def api_url(self) -> str:
        return self.base_url or "https://slack.com"
