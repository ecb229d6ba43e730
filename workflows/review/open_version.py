"""Opening a case for a person who acts on the version that they saw."""

from collections.abc import Iterator
from contextlib import contextmanager

from core.models import Actor
from refunds.models import Case
from workflows.advance.case import advance
from workflows.case_file import CaseFile, open_case
from workflows.review.decisions import conflict_with


@contextmanager
def as_seen(case: Case, digest: str, *, by: Actor) -> Iterator[CaseFile]:
    """An expiry or a new version is committed first, so that a refusal does not roll it back."""
    bring_up_to_date(case)
    with open_case(case, by=by) as file:
        advance(file)
        if conflict := conflict_with(file, digest):
            raise conflict
        yield file


def bring_up_to_date(case: Case) -> None:
    with open_case(case) as file:
        advance(file)
