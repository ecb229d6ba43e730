"""Lets a test run an old data migration on today's tables."""

from importlib import import_module

from django.apps import apps as current
from django.apps.registry import Apps
from django.db import models

_NAMES = import_module("refunddesk.migrations.0001_take_over_feature_models").NAMES


def _named_by_columns(model):
    """Return a model of the same table whose fields have the names of their columns."""
    fields = {
        field.column: models.BigIntegerField() if field.is_relation else field.clone()
        for field in model._meta.concrete_fields
    }
    meta = type("Meta", (), {"apps": Apps(), "app_label": "old", "db_table": model._meta.db_table})
    return type(model.__name__, (models.Model,), {"__module__": __name__, "Meta": meta, **fields})


class apps:
    @staticmethod
    def get_model(label):
        app, name = label.split(".")
        if app == "workflows" and name in _NAMES:
            app, name = "refunddesk", _NAMES[name]
        model = current.get_model(app, name)
        return _named_by_columns(model) if name == "Job" else model
