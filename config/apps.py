"""Tunes each process, and loads the Celery app, once Django has started."""

import gc

from django.apps import AppConfig
from django.utils.module_loading import import_string


class Config(AppConfig):
    name = "config"

    def ready(self) -> None:
        gc.set_threshold(20_000)  # at Python's 700, looking for cycles takes a tenth of the time
        import_string("config.celery.app")  # so that tasks are published to our broker
