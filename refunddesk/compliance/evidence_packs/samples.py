"""Read the ids that an auditor picked: typed, listed in a file, or in a report's column."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path

from core.errors import Invalid
from core.names import composed
from core.tables.files import open_file
from core.tables.table import MAX_LINES_TO_HEADER, Table, plain
from core.tables.text import DEFAULT_ENCODING, quoted, refuse_stray_mark

MAX_IDS = 1000
MAX_ID_CHARACTERS = 255
COLUMNS = (
    *("gateway_reference", "source_id", "refund_id", "refund", "Modification Reference"),
    *("Transaction ID", "Source", "reference", "case", "case_id", "id"),
)
"""The first of these that a row fills is its id."""

_SEPARATORS = re.compile(r"""[\s,;|"']+""")


def split_ids(text: str) -> list[str]:
    return [word for word in _SEPARATORS.split(text) if word]


def clean_ids(ids: Iterable[str]) -> list[str]:
    """Check the ids, and return each once, in the order given."""
    chosen: dict[str, None] = {}
    for reference in filter(None, (composed(each).strip() for each in ids)):
        if len(reference) > MAX_ID_CHARACTERS or not reference.isprintable():
            raise Invalid(f"{quoted(reference)} is not an id.")
        chosen[reference] = None
        if len(chosen) > MAX_IDS:
            raise Invalid(f"A pack holds at most {MAX_IDS:,} refunds. Split the list.")
    return list(chosen)


def read_ids(path: Path, *, encoding: str = DEFAULT_ENCODING) -> list[str]:
    with open_file(path, expected=COLUMNS, encoding=encoding) as lines:
        head = list(islice(lines, MAX_LINES_TO_HEADER))
        names = {plain(cell) for line in head for cell in re.split(r"[,;\t|]", line[:20_000])}
        if names.isdisjoint(map(plain, COLUMNS)):
            return clean_ids(_listed(chain(head, lines)))
        table = Table(chain(head, lines), expected=COLUMNS)
        places = [table.place(name) for name in COLUMNS if table.has(name)]
        return clean_ids(
            next((cells[place] for place in places if cells[place].strip()), "")
            for _, cells in table.lists()
        )


def _listed(lines: Iterator[str]) -> Iterator[str]:
    for number, line in enumerate(lines, 1):
        refuse_stray_mark(line, number)
        ids = split_ids(line)
        if len(ids) > 1:
            raise Invalid(
                f"Line {number} holds more than an id. Put one id on each line, or name their"
                ' column "refund_id".'
            )
        yield from ids
