"""Find everything that is stored encrypted, so that none is missed when the key changes."""

from collections.abc import Iterator
from dataclasses import dataclass

from allauth.mfa.models import Authenticator
from cryptography.fernet import InvalidToken
from django.apps import apps
from django.db import models, transaction

from core.errors import Conflict
from core.models.connection import cipher


@dataclass(frozen=True)
class _Secret:
    row: models.Model
    field: str
    key: str = ""  # within a JSON field

    @property
    def token(self) -> str:
        value = getattr(self.row, self.field)
        return str(value[self.key] if self.key else value)

    def replace(self, token: str) -> None:
        value = getattr(self.row, self.field) | {self.key: token} if self.key else token
        type(self.row)._base_manager.filter(pk=self.row.pk).update(**{self.field: value})


def _stored(*, lock: bool) -> Iterator[_Secret]:
    """Yield the fields whose names begin with `encrypted_`, and the two-factor secrets."""

    def rows(model: type[models.Model]) -> models.QuerySet[models.Model]:
        every = model._base_manager.order_by("pk")
        return every.select_for_update(no_key=True) if lock else every

    for model in apps.get_models():
        names = [f.name for f in model._meta.fields if f.name.startswith("encrypted_")]
        for row in rows(model) if names else ():
            yield from (_Secret(row, name) for name in names if getattr(row, name))
    for row in rows(Authenticator):
        yield from (_Secret(row, "data", k) for k in ("secret", "seed") if k in vars(row)["data"])


def unreadable() -> list[str]:
    """Name each record that none of the server's keys opens."""
    found = []
    for secret in _stored(lock=False):
        try:
            cipher().decrypt(secret.token)
        except InvalidToken:
            name = getattr(secret.row, "name", secret.row.pk)
            found.append(f"{secret.row._meta.verbose_name} {name}")
    return list(dict.fromkeys(found))


def reencrypt() -> int:
    """Put every secret under the first key, or none. Returns how many there are."""
    with transaction.atomic():
        secrets = list(_stored(lock=True))
        if lost := unreadable():
            raise Conflict(
                f"Nothing was changed: no key opens {', '.join(lost[:5])}. Keep the old key after"
                " the new one in REFUNDDESK_ENCRYPTION_KEYS until this has run."
            )
        for secret in secrets:
            secret.replace(cipher().rotate(secret.token).decode())
    return len(secrets)
