"""Build the files that exports, evidence packs and customers' copies are handed out as."""

import io
import zipfile
from collections.abc import Iterable
from dataclasses import dataclass


@dataclass(frozen=True)
class Download:
    name: str
    media_type: str
    pieces: Iterable[bytes]


def zipped(files: Iterable[tuple[str, str | bytes]]) -> bytes:
    """Pack (path, content) pairs into a zip archive."""
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as packed:
        for path, content in files:
            packed.writestr(path, content)
    return archive.getvalue()
