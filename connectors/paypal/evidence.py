"""Answer a dispute, in one call."""

import hashlib
import json

from connectors.connector import NotFound, Unsupported
from connectors.gateway import Rebuttal
from connectors.http import Http
from connectors.paypal.disputes import PATH
from connectors.paypal.objects import Dispute, is_id


def answer(http: Http, rebuttal: Rebuttal, *, key: str) -> None:
    """Submit evidence. With no key, the file's name shows whether an earlier call got through."""
    if not is_id(rebuttal.dispute):
        raise NotFound("That is not a PayPal id.")
    name = f"evidence-{hashlib.sha256(key.encode()).hexdigest()[:16]}.pdf"
    dispute = http.get(Dispute, f"{PATH}/{rebuttal.dispute}")
    if any(document.name == name for given in dispute.evidences for document in given.documents):
        return
    if not any(link.rel.replace("-", "_") == "provide_evidence" for link in dispute.links):
        raise Unsupported("PayPal is not asking for evidence on this dispute.")
    evidence: dict[str, object] = {
        "evidence_type": "PROOF_OF_REFUND" if rebuttal.refunds else "OTHER",
        "notes": rebuttal.summary,
        "documents": [{"name": name}],
    }
    if rebuttal.refunds:
        evidence["evidence_info"] = {"refund_ids": list(rebuttal.refunds)}
    parts = {
        "input": (None, json.dumps({"evidences": [evidence]}), "application/json"),
        "evidence-file": (name, rebuttal.pdf, "application/pdf"),
    }
    reply = http.call("POST", f"{PATH}/{rebuttal.dispute}/provide-evidence", files=parts)
    reply.require_accepted("the evidence", refusals=(400, 413, 415, 422))
