"""Notes and evidence files, which anyone on the staff can add to a case in any state."""

import hashlib

from core.errors import Conflict, Invalid
from core.models import Actor
from core.roles import STAFF, require_role
from refunds.models import Case
from workflows.case_file import CaseFile, open_case

MAX_FILE_MEGABYTES = 10
MAX_FILES = 20


def add_note(case: Case, text: str, *, by: Actor) -> None:
    require_role(by, *STAFF)
    with open_case(case, by=by) as file:
        if not (note := file.add_note(text)):
            raise Invalid("Write the note first.", field="text")
        file.record("noted", note=note.pk)


def add_attachment(case: Case, *, name: str, content: bytes, by: Actor) -> None:
    require_role(by, *STAFF)
    with open_case(case, by=by) as file:
        attach(file, name=name, content=content)


def attach(file: CaseFile, *, name: str, content: bytes) -> None:
    """The chain keeps the file's hash, so that an auditor can tell it is the one that was seen."""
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
