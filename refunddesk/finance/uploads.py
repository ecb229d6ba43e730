"""Receive settlement reports over HTTP."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from tempfile import NamedTemporaryFile

from django.utils import timezone

from core.errors import Conflict, Forbidden, Invalid
from core.models import Actor, Connection
from core.unit_of_work import begin
from ledger.models import Upload, UploadPart
from refunddesk.finance.import_reports import ImportResult, Reading, reconcile_file
from refunddesk.finance.match_reports import SETTLE_JOB
from refunddesk.finance.permissions import require_importer
from workflows import outbox

MEGABYTE = 2**20
MAX_MEGABYTES = 200
AT_ONCE_BYTES = MEGABYTE
_GZIP_AND_XLSX = (b"\x1f\x8b", b"PK")  # these hold some ten times their size


class TooLarge(Invalid):
    code = "too_large"


def receive(
    chunks: Iterable[bytes], connection: Connection, reading: Reading, *, name: str, by: Actor
) -> ImportResult | Upload:
    """Import a small report at once, or store a large one for a worker."""
    require_importer(by)
    name = "".join(filter(str.isprintable, name))[:200]
    with _on_disk(chunks) as path, path.open("rb") as file:
        packed = file.read(2) in _GZIP_AND_XLSX
        if path.stat().st_size * (10 if packed else 1) <= AT_ONCE_BYTES:
            return reconcile_file(path, connection, reading, name=name, by=by)
        file.seek(0)
        with begin(by.merchant, by) as uow:
            upload = Upload.all_merchants.create(
                merchant=by.merchant,
                connection=connection,
                name=name,
                options=reading.model_dump(exclude_defaults=True),
                created_at=uow.now,
                created_by=by,
            )
            for data in iter(partial(file.read, 2 * MEGABYTE), b""):
                UploadPart.all_merchants.create(merchant=by.merchant, upload=upload, data=data)
            outbox.enqueue(by.merchant, SETTLE_JOB, f"upload:{upload.pk}")
    return upload


def import_upload(upload_id: str) -> None:
    """Import a stored upload, record how that ended, and delete its content."""
    waiting = Upload.all_merchants.filter(pk=upload_id, finished_at=None)
    upload = waiting.select_related("connection__merchant", "created_by__merchant").first()
    if upload is None:
        return
    parts = upload.parts.order_by("pk").values_list("data", flat=True)
    report, error = None, ""
    try:
        # One query, so that it sees every part or none if a second run has just finished.
        with _on_disk(map(bytes, parts.iterator(1))) as path:
            reading, by = Reading.read(upload.options), upload.created_by
            report = reconcile_file(
                path, upload.connection, reading, name=upload.name, by=by
            ).report
    except (Conflict, Forbidden, Invalid) as problem:
        error = str(problem)
    with begin(upload.merchant):
        waiting.update(finished_at=timezone.now(), report=report, error=error)
        upload.parts.all().delete()


def require_size(size: int) -> None:
    if size > MAX_MEGABYTES * MEGABYTE:
        raise TooLarge(
            f"A report may be up to {MAX_MEGABYTES} MB. Gzip it, or use the reconcile command."
        )


@contextmanager
def _on_disk(chunks: Iterable[bytes]) -> Iterator[Path]:
    with NamedTemporaryFile(prefix="report-") as file:
        for chunk in chunks:
            file.write(chunk)
            require_size(file.tell())
        file.flush()
        yield Path(file.name)
