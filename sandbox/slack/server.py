"""A workspace with one app and a few channels. Like Slack, it takes a repeated post as new."""

import itertools
import json
from collections.abc import Callable
from dataclasses import replace
from typing import Any
from urllib.parse import parse_qsl

from sandbox.common.controls import read_only
from sandbox.common.errors import Refusal, SandboxError
from sandbox.common.messages import Json, Reply, Request
from sandbox.common.pipeline import Call, Trouble
from sandbox.common.rest import guarded
from sandbox.common.sandbox import Sandbox

Fields = dict[str, str]

TEAM, BOT = "T0SANDBOX", "B0SANDBOX"
SCOPES = {
    "chat.postMessage": "chat:write",
    "chat.update": "chat:write",
    "conversations.history": "channels:history",
    "users.lookupByEmail": "users:read.email",
}
MAX_BLOCKS, SECTION_CHARACTERS = 50, 3000


def _refusal(error: str) -> Refusal:
    return Refusal(Reply.of({"ok": False, "error": error}))


class SlackSandbox(Sandbox):
    kind = "slack"
    bot_token = "xoxb-sandbox"  # noqa: S105
    channel, other_channel = "C0REFUNDS", "C0FINANCE"

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self.revoked = False
        self.scopes = {*SCOPES.values()}
        self.joined = {self.channel, self.other_channel}
        self.users: dict[str, str] = {}  # ids by email address
        self._messages: dict[str, list[Json]] = {self.channel: [], self.other_channel: []}
        self._serials = itertools.count(1)

    @property
    def settings(self) -> Json:
        return {
            "bot_token": self.bot_token,
            "channel": self.channel,
            "base_url": self.url,
            "requests_per_second": 1000,
        }

    # Controls

    @read_only
    def messages(self, channel: str = channel) -> list[Json]:
        """List the app's messages, oldest first."""
        return [dict(each) for each in self._in(channel) if "bot_id" in each]

    def chatter(self, count: int, channel: str = channel) -> None:
        """Have people write in the channel."""
        for _ in range(count):
            self._add(channel, {"user": "U0SOMEONE", "text": "Hello"})

    def delete_messages(self, channel: str = channel) -> None:
        self._in(channel).clear()

    def _in(self, channel: str) -> list[Json]:
        if channel not in self._messages:
            raise SandboxError(f"No such channel: '{channel}'", status=404)
        return self._messages[channel]

    # The API

    def _route(self, request: Request) -> Call:
        methods: dict[str, Callable[[Fields], Json]] = {
            "auth.test": lambda fields: {"team_id": TEAM, "user_id": "U0SANDBOX", "bot_id": BOT},
            "chat.postMessage": self._post,
            "chat.update": self._update,
            "conversations.history": self._history,
            "users.lookupByEmail": self._look_up,
        }
        name = request.path.removeprefix("/api/")
        if name not in methods:
            raise _refusal("unknown_method")
        if not (token := request.bearer):
            raise _refusal("not_authed")
        if token != self.bot_token or self.revoked:
            raise _refusal("invalid_auth")
        if name in SCOPES and SCOPES[name] not in self.scopes:
            raise _refusal("missing_scope")

        def work() -> Reply:
            fields = dict(parse_qsl(f"{request.query_string}&{request.body.decode()}"))
            reply = Reply.of({"ok": True, **methods[name](fields)})
            return replace(reply, headers={"x-oauth-scopes": ",".join(sorted(self.scopes))})

        run = guarded(work, _refusal("invalid_form_data").reply)
        if name == "users.lookupByEmail":
            return Call(name=name, run=run, effect="exempt")
        return Call(name=name, run=run, effect="other" if name.startswith("chat.") else "read")

    def _trouble(self, trouble: Trouble, call: Call) -> Reply:
        if trouble in ("rate_limit", "in_progress"):
            return Reply(429, _refusal("ratelimited").reply.body, {"Retry-After": "1"})
        return _refusal("is_archived" if trouble == "decline" else "fatal_error").reply

    def _joined(self, fields: Fields) -> str:
        if (channel := fields.get("channel", "")) not in self._messages:
            raise _refusal("channel_not_found")
        if channel not in self.joined:
            raise _refusal("not_in_channel")
        return channel

    def _add(self, channel: str, content: Json) -> Json:
        stamp = f"{self._state.now()}.{next(self._serials) % 10**6:06}"
        self._in(channel).append({"type": "message", "ts": stamp, **content})
        return self._messages[channel][-1]

    def _content(self, fields: Fields) -> Json:
        blocks = json.loads(fields.get("blocks", "[]"))
        if not (blocks or fields.get("text")):
            raise _refusal("no_text")
        texts = [block["text"]["text"] for block in blocks if block["type"] == "section"]
        if len(blocks) > MAX_BLOCKS or not all(0 < len(t) <= SECTION_CHARACTERS for t in texts):
            raise _refusal("invalid_blocks")
        named = [{"block_id": f"b{next(self._serials)}", **block} for block in blocks]
        return {"text": fields.get("text", ""), "blocks": named, "bot_id": BOT}

    def _post(self, fields: Fields) -> Json:
        channel = self._joined(fields)
        message = self._add(channel, self._content(fields))
        return {"channel": channel, "ts": message["ts"], "message": message}

    def _update(self, fields: Fields) -> Json:
        channel = self._joined(fields)
        message = next((m for m in self._messages[channel] if m["ts"] == fields.get("ts")), None)
        if message is None or "bot_id" not in message:
            raise _refusal("cant_update_message" if message else "message_not_found")
        message |= self._content(fields)
        return {
            "channel": channel,
            "ts": message["ts"],
            "text": message["text"],
            "message": message,
        }

    def _history(self, fields: Fields) -> Json:
        oldest, latest = float(fields.get("oldest", 0)), float(fields.get("latest", "inf"))
        newest_first = reversed(self._messages[self._joined(fields)])
        found = [message for message in newest_first if oldest < float(message["ts"]) < latest]
        start = int(fields.get("cursor", 0))
        end = start + min(int(fields.get("limit", 100)), 999)
        more = {"response_metadata": {"next_cursor": str(end)}} if end < len(found) else {}
        return {"messages": found[start:end], "has_more": bool(more), "pin_count": 0, **more}

    def _look_up(self, fields: Fields) -> Json:
        if (user := self.users.get(fields.get("email", ""))) is None:
            raise _refusal("users_not_found")
        return {"user": {"id": user, "team_id": TEAM}}
