"""Checking a webhook's signature, and finding its shipment."""

import hmac
import unicodedata
from collections.abc import Mapping

from connectors.easypost.objects import Event
from connectors.http import parse_event, require_signature


def read_event(secret: str, body: bytes, headers: Mapping[str, str]) -> str:
    require_signature(
        headers.get("x-hmac-signature", ""),
        unicodedata.normalize("NFKD", secret),
        sign=lambda key: f"hmac-sha256-hex={hmac.digest(key, body, 'sha256').hex()}".encode(),
    )
    event = parse_event(Event, body)
    named = str((event.result or {}).get("shipment_id") or "")
    return named if event.description.startswith("tracker.") and named.isidentifier() else ""
