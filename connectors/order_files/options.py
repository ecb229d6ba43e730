"""Hold what a user says about a file: options, and a mapping from its columns to our fields."""

from dataclasses import dataclass, field
from pathlib import Path

from core.documents import Document, Name
from core.errors import Invalid
from core.yaml_text import read_yaml_file

SPREADS = ("goods", "goods-and-shipping")


class ColumnMapping(Document):
    columns: dict[str, Name] = {}  # our field: the file's column
    constants: dict[str, Name] = {}  # our field: its value wherever the file gives none
    values: dict[str, dict[str, str]] = {}  # our field: {the file's word: ours}


@dataclass(frozen=True, kw_only=True)
class Options:
    mapping: ColumnMapping | None = None
    constants: dict[str, str] = field(default_factory=dict)  # these outrank the mapping's
    spread_tax: str | None = None


def read_mapping(path: Path) -> ColumnMapping:
    """Read YAML or JSON. Every value is text, so a column called No or 010 stays just that."""
    data = read_yaml_file(path)
    if not isinstance(data, dict) or not data.keys() & ColumnMapping.model_fields.keys():
        raise Invalid(
            'Put our fields and your columns under "columns", like this:'
            " columns: {reference: InvoiceNo, unit_price: Price}"
        )
    try:
        return ColumnMapping.read({key: value for key, value in data.items() if value != ""})
    except Invalid as problem:
        raise Invalid(str(problem)) from None
