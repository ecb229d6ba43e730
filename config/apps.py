"""Tunes each process, and has it wake workers through Celery, once Django has started."""

import gc

from django.apps import AppConfig
from django.conf import settings
from django.utils.module_loading import import_string


class Config(AppConfig):
    name = "config"

    def ready(self) -> None:
        gc.set_threshold(20_000)  # at Python's 700, looking for cycles takes a tenth of the time
        if settings.REDIS_URL:  # without it, Celery is never imported
            import_string("workflows.outbox.wakers").append(import_string("config.celery.wake"))
