"""Define what a team's chat must offer. It only tells people, and nothing is decided there."""

from abc import abstractmethod
from dataclasses import dataclass
from datetime import datetime

from connectors.connector import Connector


@dataclass(frozen=True, kw_only=True)
class Notice:
    """Holds a message for the team as plain text, which the connector escapes."""

    title: str
    lines: tuple[str, ...]
    link: str
    owner: str = ""  # who is to act: an email address, or words such as "the role finance"


class TeamChat(Connector):
    purpose = "Team chat"

    @abstractmethod
    def channel(self, *, follow_ups: bool) -> str:
        """Return the channel for held cases, or the one for follow-ups."""

    @abstractmethod
    def post(self, channel: str, notice: Notice, *, marker: str) -> str:
        """Post a notice and return its id. After a `ConnectorError` it may still be there."""

    @abstractmethod
    def find(self, channel: str, marker: str, *, around: datetime) -> str | None:
        """Return the id of the message that was posted with that `marker` at about that time."""

    @abstractmethod
    def update(self, channel: str, message: str, notice: Notice) -> None:
        """Replace a message. One that is gone, or can no longer be changed, is no error."""
