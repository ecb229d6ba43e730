"""Provides forms that never undo a change made while their page was open."""

import json
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from django import forms
from django.core.cache import cache
from django.http import HttpRequest, QueryDict
from django.utils.text import Truncator

from core.digests import digest

SHOWN = "shown"
"""The hidden field that carries the stored values as the page showed them."""
STALE = "stale"

MAX_WAIT_SECONDS = 20
MAX_QUOTED = 200

Value = str | bool | list[str]


class EditForm(forms.Form):
    """Refuse once if the stored values have changed, and show them merged with what was typed.

    Give it the stored values as `initial` even when it is bound. `watched` names other facts on
    which the person decides, by label. `common/form_errors.html` renders the hidden field.
    """

    def __init__(self, *args: Any, watched: Mapping[str, str] | None = None, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.watched = dict(watched or {})

    @property
    def shown(self) -> str:
        stored = {each.name: _stored_value(each) for each in self}
        return json.dumps(stored | self.watched, ensure_ascii=False)

    @property
    def is_stale(self) -> bool:
        return self.has_error("__all__", STALE)

    def full_clean(self) -> None:
        changes = self._merge() if self.is_bound else {}
        super().full_clean()
        if changes:
            news = " ".join(f"{label}: {_in_words(value)}." for label, value in changes.items())
            message = (
                f"Nothing was saved, because this changed while your page was open. {news}"
                " What you changed yourself is kept. Check it, and send it again."
            )
            self.add_error(None, forms.ValidationError(message, code=STALE))

    def _merge(self) -> dict[str, Value]:
        """Bring into the data what changed meanwhile, and return those changes by label."""
        before = _read_shown(self.data)
        changes: dict[str, Value] = {
            label: now for label, now in self.watched.items() if before.get(label, now) != now
        }
        merged = QueryDict(mutable=True)
        merged.update(self.data)
        for each in self:
            now, typed = _stored_value(each), _comparable(each.field, each.data)
            then = before.get(each.name, now)
            if now not in (then, typed) and now != _as_it_would_be_stored(each):
                changes[str(each.label)] = now
                merged.setlist(each.name, _as_posted(_combined(then, now, typed)))
        self.data = merged
        return changes


@contextmanager
def one_save_at_a_time(request: HttpRequest) -> Iterator[None]:
    """Make two saves of one page take turns, so that the second is judged after the first."""
    if request.method != "POST" or SHOWN not in request.POST:
        yield
        return
    key, deadline = f"saving:{digest(request.path)}", time.monotonic() + MAX_WAIT_SECONDS
    while not (ours := cache.add(key, True, MAX_WAIT_SECONDS)) and time.monotonic() < deadline:
        time.sleep(0.1)
    try:
        yield
    finally:
        if ours:
            cache.delete(key)


def _read_shown(data: Mapping[str, Any]) -> dict[str, object]:
    try:
        shown = json.loads(data.get(SHOWN, ""))
    except (ValueError, RecursionError):
        return {}
    return shown if isinstance(shown, dict) else {}


def _stored_value(bound: forms.BoundField) -> Value:
    return _comparable(bound.field, bound.field.prepare_value(bound.initial))


def _as_it_would_be_stored(bound: forms.BoundField) -> Value | None:
    """Normalise what was typed, so that "500 USD" does not clash with "500.00 USD"."""
    try:
        return _comparable(bound.field, bound.field.prepare_value(bound.field.clean(bound.data)))
    except forms.ValidationError:
        return None


def _comparable(field: forms.Field, value: Any) -> Value:
    if isinstance(field, forms.BooleanField):
        return bool(value)
    if isinstance(field, forms.MultipleChoiceField):
        return sorted(filter(field.valid_value, map(str, value or ())))
    return "" if value is None else "\n".join(str(value).strip().splitlines())


def _combined(then: object, now: Value, typed: Value) -> Value:
    """Apply the person's own edit to the newer value. Each tick box of a list counts by itself."""
    if isinstance(then, list) and isinstance(now, list) and isinstance(typed, list):
        added = [each for each in typed if each not in then]
        return sorted({*added, *(each for each in now if each in typed or each not in then)})
    return now if typed == then else typed


def _as_posted(value: Value) -> list[str]:
    if isinstance(value, bool):
        return ["on" if value else ""]
    return value if isinstance(value, list) else [value]


def _in_words(value: Value) -> str:
    if isinstance(value, bool):
        return "on" if value else "off"
    text = ", ".join(value if isinstance(value, list) else filter(None, value.splitlines()))
    return f"\u201c{Truncator(text).chars(MAX_QUOTED)}\u201d" if text else "none"
