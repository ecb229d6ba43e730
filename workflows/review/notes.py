"""Notes and attachments, which anyone on the staff can add to a case in any state."""

import hashlib

from core.errors import Conflict, Invalid
from core.models import Actor
from core.roles import STAFF, require_role
from refunds.models import Case
from workflows.case_file import CaseFile, open_case

MAX_FILE_MEGABYTES = 10
MAX_FILES = 20


def add_note(case: Case, text: str, *, by: Actor) -> None:
    """Add a note to a case, and audit its id but not its text."""
    require_role(by, *STAFF)
    with open_case(case, by=by) as file:
        if not (note := file.add_note(text)):
            raise Invalid("Write the note first.", field="text")
        file.record("noted", note=note.pk)


def add_attachment(case: Case, *, name: str, content: bytes, by: Actor) -> None:
    """Add a file to a case, for someone on the staff."""
    require_role(by, *STAFF)
    with open_case(case, by=by) as file:
        attach(file, name=name, content=content)


def attach(file: CaseFile, *, name: str, content: bytes) -> None:
    """Store a file on a case, and audit its hash so that it can be told from any other."""
    if len(content) > MAX_FILE_MEGABYTES * 2**20:
        raise Invalid(f"A file can be {MAX_FILE_MEGABYTES} MB at most.", field="file")
    if file.case.attachments.count() >= MAX_FILES:
        raise Conflict(f"A case can hold {MAX_FILES} files at most.")
    added = file.case.attachments.create(
        merchant=file.uow.merchant,
        added_by=file.uow.actor or file.case.requester,
        name=name,
        size=len(content),
        content=content,
        created_at=file.uow.now,
    )
    file.record("evidence_added", evidence=added.pk, sha256=hashlib.sha256(content).hexdigest())
