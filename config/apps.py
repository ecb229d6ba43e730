import gc
from typing import Any

from django.apps import AppConfig, apps
from django.db import connection
from django.db.models.signals import post_migrate, pre_migrate
from django.utils.module_loading import import_string


def _before_migrating(*, plan: list[Any], **_: Any) -> None:
    if plan and connection.vendor == "sqlite":
        import_string("core.guards.remove")()


def _after_migrating(**_: Any) -> None:
    import_string("core.guards.install")()


class Config(AppConfig):
    name = "config"

    def ready(self) -> None:
        gc.set_threshold(20_000)  # at Python's 700, looking for cycles takes a tenth of the time
        import_string("config.celery.app")  # so that tasks are published to our broker
        core = apps.get_app_config("core")
        pre_migrate.connect(_before_migrating, sender=core)
        post_migrate.connect(_after_migrating, sender=core)
