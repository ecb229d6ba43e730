"""Export the audit trail's seal to be kept elsewhere, and check it when it comes back."""

import json
from typing import Annotated

from pydantic import Field

from core import audit
from core.digests import instant
from core.documents import Document, Name, parse_json
from core.errors import Conflict, Invalid
from core.models import Actor, AuditEvent, AuditSeal, Merchant
from core.snapshots import snapshot
from core.unit_of_work import begin
from refunddesk.compliance.downloads import Download
from refunddesk.finance.permissions import require_report_reader
from refunddesk.verification import Violation, history

MAX_SEAL_BYTES = 10_000
MAX_EVENTS_ON_A_PAGE = 200_000
"""Checking more takes longer than a request should."""

_MAX_BATCHES = 100


class KeptSeal(Document):
    """Copies a seal, whose hash covers every earlier seal, and so every event until then."""

    merchant: Name
    number: Annotated[int, Field(ge=1, lt=2**31)]
    at: Name
    hash: Annotated[str, Field(pattern="^[0-9a-f]{64}$")]

    @property
    def text(self) -> str:
        return json.dumps(self.model_dump(), indent=2) + "\n"


def read_seal(data: bytes) -> KeptSeal:
    try:
        if len(data) > MAX_SEAL_BYTES:
            raise Invalid("It is too large.")
        return KeptSeal.read(parse_json(data.decode("utf-8-sig")))
    except (Invalid, UnicodeDecodeError) as problem:
        cause = problem if isinstance(problem, Invalid) else "It is not UTF-8 text."
        raise Invalid(f"This is not a seal as it was exported. {cause}") from None


def seal_now(merchant: Merchant) -> KeptSeal:
    """Seal all that has been committed, and return the newest seal."""
    for _ in range(_MAX_BATCHES):
        if audit.seal(merchant) < audit.SEAL_SIZE:
            break
    seal = AuditSeal.of(merchant).defer("heads").order_by("number").last()
    if seal is None:
        raise Conflict("Nothing has happened yet, so there is no seal.")
    return KeptSeal(merchant=merchant.slug, number=seal.number, at=instant(seal.at), hash=seal.hash)


def take_seal(*, by: Actor) -> KeptSeal:
    require_report_reader(by)
    with begin(by.merchant, by) as uow:
        uow.record("evidence", "seal_exported")
    return seal_now(by.merchant)


def as_download(seal: KeptSeal) -> Download:
    name = f"{seal.merchant}-seal-{seal.number}.json"
    return Download(name, "application/json", [seal.text.encode()])


def violations_of(seal: KeptSeal, merchant: Merchant) -> list[Violation]:
    """Compare a kept seal with the stored one. `verify` ties the events to the stored seals."""
    found = history.kept_seal(merchant, number=seal.number, at=seal.at, hash=seal.hash)
    return [Violation("kept_seal", *finding) for finding in found]


def check_seal(seal: KeptSeal, *, by: Actor) -> list[Violation]:
    """Check a kept seal against the stored ones, and those against every event."""
    require_report_reader(by)
    merchant = by.merchant
    if seal.merchant != merchant.slug:
        raise Invalid(f'This seal is of the merchant "{seal.merchant}".', field="merchant")
    if AuditEvent.of(merchant)[MAX_EVENTS_ON_A_PAGE:].exists():
        raise Conflict(
            f"There are over {MAX_EVENTS_ON_A_PAGE:,} events to check."
            " Run this on the server: refunddesk verify --seal FILE",
            code="too_large",
        )
    with snapshot():
        return [
            *violations_of(seal, merchant),
            *(Violation("audit_seal", *finding) for finding in history.seals(merchant)),
            *(Violation("audit_chain", *finding) for finding in history.chains(merchant)),
        ]
