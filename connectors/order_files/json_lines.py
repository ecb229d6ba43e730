"""Read our own format: one order a line, as the API takes it."""

import re
from collections.abc import Iterable, Iterator

from connectors.order_files.entries import Entry, Fault
from connectors.order_files.spool import grouped
from core.documents import parse_json
from core.errors import Invalid
from core.tables.text import refuse_stray_mark

_REFERENCE = re.compile(r'\s*\{\s*"reference"\s*:\s*"([^"\\]{1,200})"')


def read(lines: Iterable[str]) -> Iterator[Entry]:
    """Yield an entry for each order. Of several lines the last counts, as if each were posted."""
    rows = ((n, _reference(line, n), None, line) for n, line in enumerate(lines, 1) if line.strip())
    for reference, versions in grouped(rows):
        count, (number, line) = max(enumerate(versions, 1))
        document, faults = None, []
        try:
            document = parse_json(line.strip())
        except Invalid as problem:
            problem.message = problem.message.replace("at line 1 column", "at column")
            faults.append(Fault.of(problem, row=number, order=reference))
        yield Entry(
            reference=reference,
            first_row=number,
            rows=count,
            superseded_rows=count - 1,
            document=document,
            faults=faults,
        )


def _reference(line: str, number: int) -> str:
    refuse_stray_mark(line, number)
    try:
        document = parse_json(line)
    except Invalid:
        # A broken update must not let an older line for its order pass for the newest.
        found = _REFERENCE.match(line)
        return found[1].strip() if found else ""
    reference = document.get("reference") if isinstance(document, dict) else None
    return reference.strip()[:201] if isinstance(reference, str) else ""
