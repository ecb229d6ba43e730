"""Define what we read of Slack's replies. A refusal is HTTP 200 with `ok` false."""

from typing import Annotated

from pydantic import BaseModel, Field

from connectors.connector import (
    BadKey,
    ConnectorError,
    NotFound,
    NotPermitted,
    Throttled,
    Unreachable,
)

Id = Annotated[str, Field(pattern=r"^[A-Z0-9]{2,40}$")]
Stamp = Annotated[str, Field(pattern=r"^[0-9]{1,20}\.[0-9]{1,10}$")]

_BAD_KEY = {"invalid_auth", "not_authed", "account_inactive", "token_revoked", "token_expired"}
_CHANNEL = {
    "channel_not_found": "Slack knows no such channel, or it is private and the app is not in it.",
    "not_in_channel": "The app is not in the Slack channel. Invite it there.",
    "is_archived": "The Slack channel is archived.",
    "restricted_action": "A setting of the Slack workspace keeps the app from posting there.",
}


class Answer(BaseModel):
    ok: bool
    error: Annotated[str, Field(pattern=r"^[a-z0-9_]{0,60}$")] = ""

    def problem(self) -> ConnectorError:
        if self.error in _BAD_KEY:
            return BadKey("Slack does not accept the bot token.")
        if self.error in ("missing_scope", "not_allowed_token_type"):
            return NotPermitted(
                "The Slack app needs the bot scopes chat:write and channels:history"
                " (groups:history for a private channel)."
            )
        if self.error in ("ratelimited", "rate_limited"):
            return Throttled("Slack asked us to slow down.")
        if self.error in _CHANNEL:
            return NotFound(_CHANNEL[self.error])
        return Unreachable(f"Slack answered {self.error or 'with an error'}.")


class Identity(BaseModel):
    team_id: Id


class Posted(BaseModel):
    ts: Stamp


class Block(BaseModel):
    block_id: str = ""


class Message(Posted):
    blocks: list[Block] = []


class Paging(BaseModel):
    next_cursor: str = ""


class History(BaseModel):
    messages: list[Message]
    response_metadata: Paging = Paging()


class User(BaseModel):
    id: Id


class Found(BaseModel):
    user: User
