"""Define Intercom's records, as far as we read them."""

from datetime import datetime
from typing import Any

from connectors.help_desk import Attachment, Message, Status, Voice
from connectors.rest_desk.markup import to_text
from connectors.rest_desk.objects import Id, Moment, Object

STATUSES = {"closed": Status.SOLVED, "snoozed": Status.PENDING}


class Reference(Object):
    type: str = ""
    id: str = ""


class App(Object):
    id_code: Id


class Me(Object):
    id: Id
    app: App


class Address(Object):
    email: str = ""


class Contact(Object):
    role: str = ""
    email: str = ""
    language_override: str = ""
    browser_language: str = ""


class Tag(Object):
    id: Id
    name: str
    applied_at: Moment | None = None
    applied_by: Reference = Reference()


class Tags(Object):
    tags: list[Tag] = []  # on a conversation
    data: list[Tag] = []  # of the workspace


class File(Object):
    name: str = ""
    url: str = ""


class Part(Object):
    """Holds one part of a conversation, or its first message, which has no time of its own."""

    id: str = "source"
    type: str = ""
    part_type: str = ""
    subject: str = ""
    body: str = ""
    created_at: Moment | None = None
    author: Reference = Reference()
    attachments: list[File] = []
    reply_to: list[Address] = []  # where replies to a first email go
    email_message_metadata: dict[str, Any] | None = None  # only on what went by email

    def message(self, contact_id: str, began_at: datetime, *, by_email: bool) -> Message:
        """Convert the part. A bot's reply to an email is unsent unless the workspace allows it."""
        public = "note" not in self.part_type  # there is also note_and_reopen, and others
        unsent = by_email and self.author.type == "bot" and self.email_message_metadata is None
        outsider = Voice.CUSTOMER if self.author.id == contact_id else Voice.OTHER
        return Message(
            id=self.id,
            voice=Voice.AGENT if self.author.type in ("admin", "bot", "team") else outsider,
            public=public,
            text=to_text(self.body),
            at=self.created_at or began_at,
            author=self.author.id if self.author.type == "admin" else "",
            undelivered=public and unsent,
            attachments=tuple(
                Attachment(id=f"{self.id}-{place}", name=file.name, url=file.url)
                for place, file in enumerate(self.attachments)
            ),
        )


class Parts(Object):
    conversation_parts: list[Part] = []


class Contacts(Object):
    contacts: list[Reference] = []


class Conversation(Object):
    id: Id
    state: str
    created_at: Moment
    updated_at: Moment
    title: str = ""
    admin_assignee_id: str = ""
    source: Part = Part()
    contacts: Contacts = Contacts()
    tags: Tags = Tags()
    custom_attributes: dict[str, Any] = {}
    conversation_parts: Parts = Parts()

    @property
    def contact_id(self) -> str:
        """Return the contact who began it, or else the first, since others can be added to it."""
        ids = [contact.id for contact in self.contacts.contacts]
        return self.source.author.id if self.source.author.id in ids else next(iter(ids), "")

    @property
    def changed_at(self) -> datetime:
        return max([self.updated_at, *(t.applied_at for t in self.tags.tags if t.applied_at)])


class Next(Object):
    starting_after: str = ""


class Pages(Object):
    next: Next = Next()


class Found(Object):
    conversations: list[Conversation]
    pages: Pages = Pages()
