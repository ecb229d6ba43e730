"""Refuses to run on keys other than those that the database was set up with."""

from django.conf import settings
from django.utils.crypto import salted_hmac

from core.errors import Invalid
from core.home import stored_secret
from core.models import Merchant, SecretKeyFingerprint
from core.unit_of_work import begin
from refunddesk.operations import secrets

_ADVICE = (
    "Restore it from a backup, or point REFUNDDESK_HOME at the right home."
    " To go on without it, run: refunddesk accept_keys"
)


class WrongKeys(Invalid):
    code = "wrong_keys"


def _fingerprint() -> str:
    return salted_hmac("fingerprint", "", algorithm="sha256").hexdigest()


def require_present(*, used: bool = True) -> None:
    """Raise if the settings found a key's file missing beside a database that may be in use."""
    if missing := settings.MISSING_KEYS:
        if not used:
            raise Invalid("The database has only just come up. Run this again.")
        names = " and ".join(map(str, missing))
        raise WrongKeys(f"The database is in use, and a key is missing: {names}. {_ADVICE}")


def require_same() -> None:
    """Raise if the secret key is not the database's own, which is the first that it meets."""
    stored = SecretKeyFingerprint.objects.first()
    if stored is None and not secrets.unreadable():
        SecretKeyFingerprint.objects.create(digest=_fingerprint())
    if stored and stored.digest != _fingerprint():
        raise WrongKeys(f"The database was set up with another secret key than this one. {_ADVICE}")


def accept() -> list[str]:
    """Store the keys in force as the database's own. Returns what is lost by that."""
    stored = SecretKeyFingerprint.objects.first()
    lost = settings.HOME / "secret_key" in settings.MISSING_KEYS
    for path, key in settings.MISSING_KEYS.items():
        if stored_secret(path, key) != key:
            raise Invalid(f"{path} has just appeared, so it was left as it is.")
    settings.MISSING_KEYS = {}
    losses = [f"No key opens the {name}. Enter it again." for name in secrets.unreadable()]
    if lost or (stored and stored.digest != _fingerprint()):
        losses.append(
            "Everyone has to sign in again, and erased customers are no longer kept out of imports."
        )
        for merchant in Merchant.objects.filter(practice=False):
            with begin(merchant) as uow:
                uow.record("operations", "secret_key_replaced")
    SecretKeyFingerprint.objects.update_or_create(defaults={"digest": _fingerprint()})
    return losses
