"""Keeps the database's triggers installed across migrations."""

from typing import Any

from django.apps import AppConfig
from django.db import connection
from django.db.models.signals import post_migrate, pre_migrate
from django.utils.module_loading import import_string


def _before_migrating(*, plan: list[Any], **_: Any) -> None:
    if plan and connection.vendor == "sqlite":
        import_string("core.guards.remove")()


def _after_migrating(**_: Any) -> None:
    import_string("core.guards.install")()


class CoreConfig(AppConfig):
    name = "core"

    def ready(self) -> None:
        pre_migrate.connect(_before_migrating, sender=self)
        post_migrate.connect(_after_migrating, sender=self)
