"""Lets a test run an old data migration on today's tables."""

from importlib import import_module

from django.apps import apps as current

_NAMES = import_module("refunddesk.migrations.0001_take_over_feature_models").NAMES


class apps:
    @staticmethod
    def get_model(label):
        app, name = label.split(".")
        if app == "workflows" and name in _NAMES:
            app, name = "refunddesk", _NAMES[name]
        return current.get_model(app, name)
