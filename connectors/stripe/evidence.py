"""Answer a dispute: upload one file, then attach it, staged or submitted."""

from connectors.connector import Unsupported
from connectors.gateway import EvidenceTerms, Rebuttal
from connectors.stripe.client import Reader, Writer
from connectors.stripe.objects import Dispute

TERMS = EvidenceTerms(most_bytes=4_500_000, most_pages=19, can_stage=True)
"""The pages are Mastercard's limit. Other networks take 49."""

_ANSWER_KEY = "refunddesk_answer"
_FILE_KEY = "refunddesk_file"
_AWAITS_EVIDENCE = ("warning_needs_response", "needs_response", "appeal_needs_response")


def answer(reader: Reader, writer: Writer, rebuttal: Rebuttal, *, submit: bool, key: str) -> None:
    """Attach the evidence. The dispute's metadata changes with it, and so shows what was taken."""
    dispute = reader.one(Dispute, "disputes", rebuttal.dispute)
    if not _is_asking(dispute):
        if _has_taken(dispute, key):
            return
        raise Unsupported("Stripe is not asking for evidence on this dispute.")
    if _was_begun_by_hand(dispute):
        raise Unsupported("Someone has begun an answer at Stripe, so finish it there.")
    file = writer.upload_evidence(f"evidence-{dispute.id}.pdf", rebuttal.pdf)
    try:
        writer.post(
            Dispute,
            f"disputes/{dispute.id}",
            evidence={"uncategorized_file": file, "uncategorized_text": rebuttal.summary},
            metadata={_ANSWER_KEY: key, _FILE_KEY: file},
            submit=submit,  # left out, it means true
        )
    except Unsupported:  # an earlier request that timed out may have got there first
        dispute = reader.one(Dispute, "disputes", dispute.id)
        if _is_asking(dispute) or not _has_taken(dispute, key):
            raise


def _is_asking(dispute: Dispute) -> bool:
    barred = dispute.evidence_details is not None and dispute.evidence_details.due_by == 0
    return dispute.status in _AWAITS_EVIDENCE and not barred


def _has_taken(dispute: Dispute, key: str) -> bool:
    return (dispute.metadata or {}).get(_ANSWER_KEY) == key


def _was_begun_by_hand(dispute: Dispute) -> bool:
    """Say whether a person has a draft in any field, since submitting sends all to the bank."""
    held, ours = dispute.evidence, (dispute.metadata or {}).get(_FILE_KEY)
    if dispute.evidence_details and dispute.evidence_details.has_evidence and not ours:
        return True
    if held is None:
        return False
    return held.uncategorized_file not in (None, ours) or bool(held.uncategorized_text and not ours)
