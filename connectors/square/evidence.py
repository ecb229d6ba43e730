"""Answer a dispute: upload one file, then submit it."""

import hashlib
import json

from connectors.connector import NotFound, Unsupported
from connectors.gateway import Rebuttal
from connectors.http import Http
from connectors.square.client import pages
from connectors.square.objects import OneDispute, is_id

_REFUSED = (400, 413, 415, 422)
_OURS = "refunddesk-evidence-"
_AWAITS_EVIDENCE = ("EVIDENCE_REQUIRED", "INQUIRY_EVIDENCE_REQUIRED")


def answer(http: Http, rebuttal: Rebuttal, *, key: str) -> None:
    """Upload and submit the evidence, going on from whatever step an earlier call reached."""
    if not is_id(rebuttal.dispute):
        raise NotFound("That is not a Square id.")
    path, digest = f"/v2/disputes/{rebuttal.dispute}", hashlib.sha256(key.encode()).hexdigest()[:32]
    name, state = f"{_OURS}{digest}.pdf", http.get(OneDispute, path).dispute.state
    listed = (given for page in pages(http, f"{path}/evidence") for given in page.evidence)
    files = {given.evidence_file.filename: given.id for given in listed}
    if state not in _AWAITS_EVIDENCE:
        if name in files:
            return
        raise Unsupported("Square is not asking for evidence on this dispute.")
    for filename, reference in files.items():
        if filename.startswith(_OURS) and filename != name:
            reply = http.call("DELETE", f"{path}/evidence/{reference}")
            if reply.status not in (400, 404):  # a file that went to the bank stays
                reply.require_ok()
    if name not in files:
        kind = "CANCELLATION_OR_REFUND_DOCUMENTATION" if rebuttal.refunds else "GENERIC_EVIDENCE"
        request = {
            "idempotency_key": digest,
            "evidence_type": kind,
            "content_type": "application/pdf",
        }
        parts = {
            "request": (None, json.dumps(request), "application/json"),
            "image_file": (name, rebuttal.pdf, "application/pdf"),
        }
        reply = http.call("POST", f"{path}/evidence-files", files=parts)
        reply.require_accepted("the evidence", refusals=_REFUSED)
    reply = http.call("POST", f"{path}/submit-evidence", json={})
    reply.require_accepted("the evidence", refusals=_REFUSED)
