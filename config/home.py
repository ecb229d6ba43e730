"""The folder that holds the embedded database and the secrets made on first run."""

import os
import tempfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from platformdirs import user_data_path


def open_home() -> Path:
    home = Path(os.environ.get("REFUNDDESK_HOME") or user_data_path("refunddesk")).expanduser()
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    return home.resolve()


def stored_secret(path: Path, make: Callable[[], str]) -> str:
    """The secret in `path`. Processes that start together all get the first one written."""
    if not path.exists():
        with tempfile.NamedTemporaryFile("w", dir=path.parent) as draft:
            draft.write(make())
            draft.flush()
            os.fsync(draft.fileno())
            with suppress(FileExistsError):
                os.link(draft.name, path)
    return path.read_text().strip()
