"""Define Freshdesk's records, as far as we read them."""

from typing import Any

from pydantic import RootModel

from connectors.help_desk import Attachment, Message, Status, Voice
from connectors.rest_desk.markup import to_text
from connectors.rest_desk.objects import Id, Moment, Object

CODES = {Status.OPEN: 2, Status.PENDING: 3, Status.SOLVED: 4}
STATUSES = {3: Status.PENDING, 4: Status.SOLVED, 5: Status.SOLVED}
"""5 is closed, from which a ticket can still be reopened. An account's own codes count as open."""


class Contact(Object):
    email: str = ""


class Agent(Object):
    contact: Contact


class File(Object):
    id: Id
    name: str = ""
    attachment_url: str = ""


def _files(files: list[File]) -> tuple[Attachment, ...]:
    return tuple(Attachment(id=f.id, name=f.name, url=f.attachment_url) for f in files)


class Ticket(Object):
    id: Id
    status: int
    created_at: Moment
    updated_at: Moment
    requester_id: Id
    requester: Contact = Contact()
    responder_id: str = ""
    source: int = 0
    subject: str = ""
    description: str = ""
    tags: list[str] = []
    custom_fields: dict[str, Any] = {}
    attachments: list[File] = []
    deleted: bool = False
    spam: bool = False

    def opening(self) -> Message:
        outbound = self.source == 10  # an email that an agent began
        return Message(
            id=f"ticket-{self.id}",
            voice=Voice.AGENT if outbound else Voice.CUSTOMER,
            public=True,
            text=to_text(self.description),
            at=self.created_at,
            attachments=_files(self.attachments),
        )


class Conversation(Object):
    id: Id
    created_at: Moment
    incoming: bool
    private: bool
    user_id: str = ""
    body: str = ""
    attachments: list[File] = []

    def message(self, requester_id: str) -> Message:
        outsider = Voice.CUSTOMER if self.user_id == requester_id else Voice.OTHER
        return Message(
            id=self.id,
            voice=outsider if self.incoming else Voice.AGENT,
            public=not self.private,
            text=to_text(self.body),
            at=self.created_at,
            author=self.user_id,
            attachments=_files(self.attachments),
        )


class Rule(Object):
    id: Id
    actions: list[dict[str, Any]] = []


Tickets = RootModel[list[Ticket]]
Conversations = RootModel[list[Conversation]]
Rules = RootModel[list[Rule]]
