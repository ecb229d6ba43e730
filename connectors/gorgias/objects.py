"""Define Gorgias's records, as far as we read them."""

from datetime import datetime
from typing import Any, Generic, TypeVar

from connectors import help_desk
from connectors.help_desk import Attachment, Voice
from connectors.rest_desk.markup import to_text
from connectors.rest_desk.objects import Id, Moment, Object

MAILBOXES = ("email", "gmail", "outlook")

T = TypeVar("T")


class Person(Object):
    id: str = ""
    email: str = ""


class Tag(Object):
    name: str


class Value(Object):
    value: Any = None


class Ticket(Object):
    id: Id
    status: str
    created_datetime: Moment
    updated_datetime: Moment | None = None
    subject: str = ""
    language: str = ""
    customer: Person = Person()
    assignee_user: Person = Person()
    tags: list[Tag] = []
    custom_fields: dict[str, Value] = {}
    spam: bool = False
    trashed_datetime: Moment | None = None

    @property
    def changed_at(self) -> datetime:
        return self.updated_datetime or self.created_datetime


class Address(Object):
    address: str = ""


class Source(Object):
    to: list[Address] = []


class File(Object):
    name: str = ""
    url: str = ""
    public: bool = True


class Message(Object):
    id: Id
    from_agent: bool
    public: bool
    created_datetime: Moment
    failed_datetime: Moment | None = None
    body_text: str = ""
    body_html: str = ""
    sender: Person = Person()
    source: Source = Source()
    attachments: list[File] = []

    def message(self, customer_id: str, *, api: str) -> help_desk.Message:
        outsider = Voice.CUSTOMER if self.sender.id == customer_id else Voice.OTHER
        return help_desk.Message(
            id=self.id,
            voice=Voice.AGENT if self.from_agent else outsider,
            public=self.public,
            text=to_text(self.body_html) or self.body_text,
            at=self.created_datetime,
            author=self.sender.id,
            undelivered=self.failed_datetime is not None,
            attachments=tuple(
                Attachment(id=f"{self.id}-{place}", name=file.name, url=_address(file, api))
                for place, file in enumerate(self.attachments)
            ),
        )


def _address(file: File, api: str) -> str:
    """Return a file's address. For a private one it is the API's, which redirects to the file."""
    _, private, path = file.url.partition("/attachments/")
    return f"{api}/api/attachment/download/{path}" if private and not file.public else file.url


class Event(Object):
    user_id: str = ""


class Target(Object):
    url: str = ""


class Integration(Object):
    id: Id
    type: str
    deactivated_datetime: Moment | None = None
    meta: Address = Address()
    http: Target = Target()


class Meta(Object):
    next_cursor: str = ""


class Page(Object, Generic[T]):
    data: list[T]
    meta: Meta = Meta()
