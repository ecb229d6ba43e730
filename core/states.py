"""Guard a state column, so that only django-fsm transitions can change it."""

from collections.abc import Callable
from typing import Any

import django_fsm
from django.db import models
from django_fsm import ConcurrentTransitionMixin, FSMField, FSMFieldDescriptor

transition: Callable[..., Callable[[Any], Any]] = django_fsm.transition
"""The library's decorator, whose own type refuses a model's methods as conditions."""


class _Guard(FSMFieldDescriptor):
    """Guards one instance. The library's own guard is lifted for the whole class on a refresh."""

    def __set__(self, instance: Any, value: Any) -> None:
        if instance.__dict__.get(self.field.name, value) != value and not instance._reloading:
            raise AttributeError("A state changes only through a transition.")
        super().__set__(instance, value)


class StateField(FSMField):
    descriptor_class = _Guard


class Stateful(ConcurrentTransitionMixin, models.Model):
    """Refuses to assign a state, or to save over one that has changed meanwhile."""

    class Meta:
        abstract = True

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        self._reloading = False
        super().__init__(*args, **kwargs)

    def refresh_from_db(self, *args: Any, **kwargs: Any) -> None:
        self._reloading = True
        try:
            super().refresh_from_db(*args, **kwargs)
        finally:
            self._reloading = False
