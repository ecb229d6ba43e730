"""Make endpoints' secrets, and sign callbacks as Standard Webhooks specifies."""

import base64
import secrets
from datetime import datetime

from cryptography.fernet import InvalidToken
from standardwebhooks import Webhook

from core.errors import Unavailable
from core.models.connection import cipher
from refunddesk.callbacks.models import Endpoint


def new_encrypted_secret() -> str:
    return cipher().encrypt(b"whsec_" + base64.b64encode(secrets.token_bytes(32))).decode()


def secrets_of(endpoint: Endpoint, *, now: datetime) -> list[str]:
    """Return the current secret, then the one before it while they overlap."""
    encrypted = [endpoint.encrypted_secret]
    if endpoint.old_secret_until and now < endpoint.old_secret_until:
        encrypted.append(endpoint.encrypted_old_secret)
    try:
        return [cipher().decrypt(each).decode() for each in encrypted]
    except InvalidToken:
        raise Unavailable(
            f"The secret of {endpoint.pk} was encrypted under another key."
            " Rotate it, with no overlap."
        ) from None


def headers(endpoint: Endpoint, delivery_id: str, body: str, *, now: datetime) -> dict[str, str]:
    signatures = (Webhook(s).sign(delivery_id, now, body) for s in secrets_of(endpoint, now=now))
    return {
        "Content-Type": "application/json",
        "User-Agent": "Refunddesk",
        "webhook-id": delivery_id,
        "webhook-timestamp": str(int(now.timestamp())),
        "webhook-signature": " ".join(signatures),
    }
