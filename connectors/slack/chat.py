"""Post to Slack. It has no idempotency key, so each message carries a reference to look for."""

from datetime import datetime, timedelta

from connectors.connector import (
    Account,
    ConnectorError,
    NotFound,
    NotPermitted,
    Unreachable,
)
from connectors.http import FixedToken, Http, Reply
from connectors.http.fields import ConfiguredConnector
from connectors.http.transport import is_loopback
from connectors.slack import blocks
from connectors.slack.objects import Answer, Found, History, Identity, Posted
from connectors.slack.settings import Settings
from connectors.team_chat import Notice, TeamChat

LOOK_AROUND = timedelta(minutes=10)
"""For clocks that differ, and a request that was slow."""
PAGE_SIZE = 200
MAX_PAGES = 20

_NOT_UPDATABLE = {"message_not_found", "cant_update_message", "edit_window_closed", "is_inactive"}


class SlackChat(ConfiguredConnector[Settings], TeamChat):
    title = "Slack"
    settings_class = Settings

    def _build_clients(self, timeout_seconds: float) -> None:
        self._channels = {self.channel(follow_ups=False), self.channel(follow_ups=True)}
        self._http = Http(
            self.title,
            f"{self._settings.api_url}/api/",
            timeout_seconds=timeout_seconds,
            credentials=FixedToken(self._settings.bot_token),
        )

    def check(self) -> Account:
        """Test the token, and read each channel to prove that the app is in it. Post nothing."""
        reply = _accepted(self._http.call("POST", "auth.test"))
        scopes = reply.headers.get("X-OAuth-Scopes", "chat:write")
        if "chat:write" not in scopes.replace(",", " ").split():
            raise NotPermitted("The Slack app needs the bot scope chat:write.")
        for channel in sorted(self._channels):
            self._read("conversations.history", channel=channel, limit=1)
        live = not is_loopback(self._settings.api_url)
        return Account(name=reply.parse(Identity).team_id, live=live)

    def channel(self, *, follow_ups: bool) -> str:
        separate = self._settings.follow_up_channel
        return separate if follow_ups and separate else self._settings.channel

    def post(self, channel: str, notice: Notice, *, marker: str) -> str:
        fields = blocks.fields(notice, user=self._user(notice.owner), marker=marker)
        plain = {"mrkdwn": "false", "unfurl_links": "false", "unfurl_media": "false"}
        reply = self._write("chat.postMessage", channel=channel, **fields, **plain)
        return _accepted(reply).parse(Posted).ts

    def find(self, channel: str, marker: str, *, around: datetime) -> str | None:
        span = {
            "oldest": int((around - LOOK_AROUND).timestamp()),
            "latest": int((around + LOOK_AROUND).timestamp()),
        }
        cursor = None
        for _ in range(MAX_PAGES):
            try:
                page = self._read(
                    "conversations.history", channel=channel, cursor=cursor, limit=PAGE_SIZE, **span
                ).parse(History)
            except NotFound:
                if channel in self._channels:
                    raise
                return None
            for message in page.messages:
                if any(block.block_id == marker for block in message.blocks):
                    return message.ts
            if not (cursor := page.response_metadata.next_cursor):
                return None
        raise Unreachable("The Slack channel has too many messages to look through.")

    def update(self, channel: str, message: str, notice: Notice) -> None:
        fields = blocks.fields(notice, user=self._user(notice.owner))
        answer = self._write("chat.update", channel=channel, ts=message, **fields).expect(Answer)
        if answer.ok or answer.error in _NOT_UPDATABLE:
            return
        problem = answer.problem()
        if channel in self._channels or not isinstance(problem, NotFound):
            raise problem

    def _user(self, owner: str) -> str:
        """Look up the owner's id for a mention, or return "", and the message names the address."""
        if "@" not in owner:
            return ""
        try:
            return self._read("users.lookupByEmail", email=owner).parse(Found).user.id
        except ConnectorError:
            return ""

    def _read(self, method: str, **query: object) -> Reply:
        return _accepted(self._http.call("GET", method, params=query))

    def _write(self, method: str, **fields: str) -> Reply:
        self._wait_turn()
        return self._http.call("POST", method, data=fields)


def _accepted(reply: Reply) -> Reply:
    if not (answer := reply.expect(Answer)).ok:
        raise answer.problem()
    return reply
