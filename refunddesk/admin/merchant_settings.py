"""Change a merchant's own settings."""

from core.documents import about
from core.errors import Invalid
from core.models import Actor, Merchant
from core.money import parse_currency
from refunddesk.admin.merchants import parse_zone
from refunddesk.admin.people import has_two_factor
from refunddesk.admin.permissions import administering
from refunds.models import Case

MAX_UNDO_SECONDS = 300
FIXED_BY_CASES = ("currency", "timezone")
"""Daily limits and policies' days were counted in them."""


def has_cases(merchant: Merchant) -> bool:
    return Case.of(merchant).exists()


def change_settings(
    *,
    name: str,
    undo_seconds: int,
    two_factor_required: bool,
    currency: str,
    timezone: str,
    by: Actor,
) -> None:
    with administering(by) as uow:
        if not 0 <= undo_seconds <= MAX_UNDO_SECONDS:
            raise Invalid(f"Use 0 to {MAX_UNDO_SECONDS} seconds.", field="undo_seconds")
        if len(name.splitlines()) > 1:  # it goes into the headers of mail
            raise Invalid("Write the name on one line.", field="name")
        if two_factor_required and by.user and not has_two_factor(by.user):
            raise Invalid("Set up your own two-factor sign-in first.", field="two_factor_required")
        with about("currency"):
            currency = parse_currency(currency)
        wanted = {
            "name": name,
            "undo_seconds": undo_seconds,
            "two_factor_required": two_factor_required,
            "currency": currency,
            "timezone": parse_zone(timezone),
        }
        changed = {key: new for key, new in wanted.items() if getattr(uow.merchant, key) != new}
        for key in FIXED_BY_CASES:
            if key in changed and has_cases(uow.merchant):
                raise Invalid("This cannot change once there are cases.", field=key)
        if changed:
            Merchant.objects.filter(pk=by.merchant_id).update(**changed)
            renamed = changed.pop("name", None) is not None  # free text stays out of the chain
            uow.record("operations", "settings_changed", renamed=renamed, **changed)
