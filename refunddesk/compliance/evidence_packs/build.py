"""Build the zip archive that says, for each refund of a sample, who allowed it."""

import json
from collections import Counter
from collections.abc import Iterable, Sequence

from django.template.loader import render_to_string

from core.digests import digest
from core.errors import Invalid
from core.models import Actor
from core.money import parse_amount
from core.snapshots import snapshot
from core.tables.cells import Amount, Cell, Sheet
from core.tables.writers import write_csv
from core.unit_of_work import begin
from refunddesk.compliance import seals
from refunddesk.compliance.downloads import Download, zipped
from refunddesk.compliance.evidence_packs import samples
from refunddesk.compliance.evidence_packs.serializer import Json, RecordSerializer
from refunddesk.compliance.evidence_packs.trace import FINDINGS, Tracer
from refunddesk.finance.permissions import require_report_reader

_SUMMARY = (
    *("id", "finding", "amount", "currency", "case", "order", "requester", "approver"),
    *("settlement_rows", "explanation"),
)


def build_pack(ids: Iterable[str], *, by: Actor) -> tuple[Download, Counter[str]]:
    """Return the pack for these ids, and how often each finding was made."""
    require_report_reader(by)
    merchant, chosen = by.merchant, samples.clean_ids(ids)
    if not chosen:
        raise Invalid("Give the id of at least one refund or case.")
    with snapshot():
        serializer = RecordSerializer(merchant)
        tracer = Tracer(serializer)
        items = [item for reference in chosen for item in tracer.trace(reference)]
    with begin(merchant, by) as uow:
        uow.record("evidence", "pack_made", refunds=len(items), digest=digest(items))
    seal = seals.seal_now(merchant)
    counts = Counter(item["finding"] for item in items)
    pack = {
        "merchant": merchant.slug,
        "timezone": merchant.timezone,
        "made_at": serializer.time(uow.now),
        "made_by": by.name,
        "seal": seal.model_dump(),
        "refunds": items,
    }
    page = pack | {
        "name": merchant.name or merchant.slug,
        "refunds": [item | {"title": FINDINGS[item["finding"]]} for item in items],
        "counts": [(code, FINDINGS[code], counts[code]) for code in FINDINGS if counts[code]],
        "policies": serializer.policies,
    }
    files: dict[str, str | bytes] = {
        "evidence.html": render_to_string("finance/exports/pack.html", page),
        "summary.csv": b"".join(write_csv(Sheet("summary", _SUMMARY, map(_summary, items)))),
        "evidence.json": json.dumps(pack, indent=2) + "\n",
        "seal.json": seal.text,
        **{name: version.source for name, version in serializer.policies.items()},
    }
    name = f"{merchant.slug}-evidence-{merchant.day_of(uow.now)}.zip"
    return Download(name, "application/zip", [zipped(files.items())]), counts


def _summary(item: Json) -> Sequence[Cell]:
    request, amount, currency = item["request"] or {}, None, ""
    if item["amount"]:
        currency = item["amount"]["currency"]
        amount = Amount(parse_amount(item["amount"]["amount"], currency), currency)
    return (
        *(item["id"], item["finding"], amount, currency),
        *(request.get("case"), request.get("order"), request.get("requester")),
        *(", ".join(item["approvers"]), len(item["settlement"]), item["explanation"]),
    )
