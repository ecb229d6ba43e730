from django.db import models


class SecretKeyFingerprint(models.Model):
    """The one digest of the secret key, by which a process can tell that it was given another."""

    digest = models.CharField(max_length=64)


class ReadCounter(models.Model):
    """A counter that orders reads of outside systems by its id: see `core.read_order`."""
