"""Declare the settings that every help desk has, and the rules that they make."""

from connectors.help_desk import Rules
from connectors.http import fields
from connectors.http.fields import Field
from connectors.http.transport import is_loopback
from core.errors import Invalid

TAG = "refund"
OTHER_SERVER = "another compatible server, such as that of refunddesk sandbox"
_TICKET_FIELDS = {"order": "the order number", "items": "the items", "reason": "the reason"}


class DeskSettings(fields.ConnectorSettings):
    """Derives a help desk's rules and addresses from settings that each subclass declares."""

    domain = ""  # under which each account has a subdomain
    subdomain: Field[str]
    tag: Field[str]
    verifies_senders: Field[str]
    replies: Field[str]
    webhook_secret: Field[str]
    base_url: Field[str]

    @property
    def rules(self) -> Rules:
        named = {name: getattr(self, f"{name}_field") for name in _TICKET_FIELDS}
        return Rules(
            tag=self.tag,
            replies_publicly=self.replies == "public",
            verifies_senders=self.verifies_senders == "yes",
            fields={name: field for name, field in named.items() if field},
        )

    @property
    def site(self) -> str:
        """Return the address at which agents work."""
        return f"https://{self.subdomain.lower()}.{self.domain}"

    @property
    def api_url(self) -> str:
        return self.base_url or self.site

    @property
    def live(self) -> bool:
        return not is_loopback(self.api_url)


def subdomain_field(domain: str) -> Field[str]:
    pattern = r"[A-Za-z0-9][A-Za-z0-9-]{0,62}"
    return fields.word("Subdomain", f"The acme of acme.{domain}.", pattern=pattern, required=True)


def rule_fields() -> tuple[Field[str], ...]:
    """Declare `tag`, `verifies_senders` and `replies`."""
    return (
        fields.parsed(
            "Tag",
            f"A ticket with this tag becomes a case. It is {TAG} unless you set it.",
            parse=_tag,
        ),
        fields.choice(
            "Verifies senders",
            "yes or no. Say yes only if nobody can open a ticket under another person's"
            " address. With no, which it is unless you set it, a sender is told nothing of an"
            " order until a person has confirmed who they are.",
            choices=("yes", "no"),
            default="no",
        ),
        fields.choice(
            "Replies",
            "public or private. With private, tickets get only notes and customers get"
            " email. It is public unless you set it.",
            choices=("public", "private"),
            default="public",
        ),
    )


def ticket_fields(*, named_by: str) -> tuple[Field[str], ...]:
    """Declare `order_field`, `items_field` and `reason_field`."""
    return tuple(
        fields.text(
            f"{name.capitalize()} field",
            f"The {named_by} of a ticket field that holds {what}. It outranks the text.",
        )
        for name, what in _TICKET_FIELDS.items()
    )


def webhook_secret_field(what: str) -> Field[str]:
    help = f"{what} Without it, tagged tickets are found by polling."
    return fields.word("Webhook secret", help, secret=True)


def _tag(text: str) -> str:
    tag = (text or TAG).lower()
    if len(tag) > 32 or not tag.isprintable() or '"' in tag:
        raise Invalid("Give a tag of up to 32 characters, with no quotation mark.")
    return tag
