from datetime import UTC, datetime

from connectors.stripe.client import build_client
from connectors.stripe.settings import Settings

NOW = datetime(2026, 3, 1, 12, tzinfo=UTC)


def sdk_for(account, key=None):
    settings = Settings({"api_key": key or account.api_key, "base_url": account.url})
    return build_client(settings, timeout_seconds=10).v1


def refund(sdk, payment, amount, key=None, **more):
    params = {"charge": payment.id, "amount": amount, **more}
    return sdk.refunds.create(params, {"idempotency_key": key} if key else {})
