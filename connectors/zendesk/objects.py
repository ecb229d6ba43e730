"""Define Zendesk's records, as far as we read them."""

from typing import Any
from urllib.parse import unquote, urlsplit

from pydantic import Field

from connectors.help_desk import Attachment, Message, Status, Voice
from connectors.rest_desk.markup import to_text
from connectors.rest_desk.objects import Id, Moment, Object

STATUSES = {"pending": Status.PENDING, "solved": Status.SOLVED, "closed": Status.LOCKED}
DOUBTS = {
    0,  # Zendesk is unsure of the comment
    2,  # its author was not part of the conversation
    3,  # its author was not signed in
    11,  # another user submitted it for them
    14,  # it might not have been sent by them
    20,  # From and Reply-To differ, and the second is an agent's
    21,  # From and Reply-To differ
    22,  # they have not confirmed that the address is theirs
}
"""The flags on a comment that put its author in doubt."""
COMMENT_CHANNELS = {"", "email", "web", "api", "voice", "rule", "system", "sample_ticket"}
"""On any other, such as chat or WhatsApp, what is said is in the conversation log alone."""


class User(Object):
    id: str = ""  # none for someone who is not signed in
    email: str = ""
    role: str = ""
    locale: str = ""


class OneUser(Object):
    user: User


class Origin(Object):
    ticket_id: str = ""


class Source(Object):
    rel: str = ""
    origin: Origin = Field(Origin(), alias="from")


class Via(Object):
    channel: str = ""
    source: Source = Source.model_validate({})


class CustomField(Object):
    id: str
    value: Any = None


class Ticket(Object):
    id: Id
    status: str
    updated_at: Moment
    requester_id: Id
    subject: str = ""
    assignee_id: str = ""
    tags: list[str] = []
    custom_fields: list[CustomField] = []
    via: Via = Via()
    from_messaging_channel: bool = False

    @property
    def may_have_chat(self) -> bool:
        return self.from_messaging_channel or self.via.channel not in COMMENT_CHANNELS


class OneTicket(Object):
    ticket: Ticket


class Tickets(Object):
    tickets: list[Ticket]


class File(Object):
    id: Id
    file_name: str = ""
    content_url: str = ""
    malware_scan_result: str = ""


def _attachments(files: list[File]) -> tuple[Attachment, ...]:
    return tuple(
        Attachment(id=file.id, name=file.file_name, url=file.content_url)
        for file in files
        if file.malware_scan_result != "malware_found"
    )


class Metadata(Object):
    flags: list[int] = []

    @property
    def doubts_author(self) -> bool:
        """Say whether a flag doubts the author. `trusted` is no guide: a big file clears it."""
        return not DOUBTS.isdisjoint(self.flags)


class Comment(Object):
    id: Id
    author_id: Id
    public: bool
    created_at: Moment
    html_body: str = ""
    attachments: list[File] = []
    metadata: Metadata = Metadata()
    via: Via = Via()

    def message(self, requester: User, end_users: set[str]) -> Message:
        """Convert a comment. The requester can be an agent, even the one that we write as."""
        ours = requester.role != "end-user" and self.via.channel == "api"
        if self.author_id == requester.id and self.public and not ours:
            voice = Voice.CUSTOMER
        else:
            voice = Voice.OTHER if self.author_id in end_users else Voice.AGENT
        return Message(
            id=self.id,
            voice=voice,
            public=self.public,
            text=to_text(self.html_body),
            at=self.created_at,
            author=self.author_id,
            attachments=_attachments(self.attachments),
        )


class Speaker(Object):
    type: str = ""
    id: str = Field("", alias="zen:support:user_id")


class Content(Object):
    text: str = ""
    media_url: str = ""


class LogEvent(Object):
    id: Id
    type: str
    created_at: Moment
    author: Speaker = Speaker.model_validate({})
    content: Content = Content()
    attachments: list[File] = []

    @property
    def is_chat(self) -> bool:
        """Say whether this is a chat message. The log also repeats comments, less their flags."""
        return self.type != "Comment" and bool(self.content.text or self._files())

    def _files(self) -> tuple[Attachment, ...]:
        url = self.content.media_url
        if self.attachments or not url:
            return _attachments(self.attachments)
        return (Attachment(id=self.id, name=unquote(urlsplit(url).path.split("/")[-1]), url=url),)

    def message(self, requester: User) -> Message:
        if self.author.type not in ("user", "end-user"):
            voice = Voice.AGENT
        else:  # a visitor has no id in Support until the conversation becomes a ticket
            voice = Voice.CUSTOMER if self.author.id in ("", requester.id) else Voice.OTHER
        return Message(
            id=self.id,
            voice=voice,
            public=True,
            text=self.content.text,
            at=self.created_at,
            author=self.author.id,
            attachments=self._files(),
        )


class Change(Object):
    field_name: str = ""
    value: Any = None
    previous_value: Any = None
    via: Via = Via()

    def adds(self, tag: str) -> bool:
        """Say whether this adds the tag. A trigger's change counts for whoever set it off."""
        return (
            self.field_name == "tags"
            and tag in _tags(self.value)
            and tag not in _tags(self.previous_value)
        )


def _tags(value: object) -> list[str]:
    return [str(tag) for tag in value] if isinstance(value, list) else str(value or "").split()


class Audit(Object):
    author_id: Id
    events: list[Change] = []
    via: Via = Via()


class Webhook(Object):
    id: Id
    endpoint: str = ""


class Meta(Object):
    has_more: bool = False
    after_cursor: str = ""


class Page(Object):
    meta: Meta
    comments: list[Comment] = []
    users: list[User] = []
    audits: list[Audit] = []
    events: list[LogEvent] = []
    results: list[Ticket] = []
    webhooks: list[Webhook] = []
