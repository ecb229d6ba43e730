"""Save column mappings by name, on the connection whose files they read."""

from pathlib import Path

from connectors.reports.layouts import header_names
from connectors.reports.mapped import column_names
from connectors.reports.mapping import ColumnMapping
from core.errors import Invalid
from core.models import Actor, Connection
from core.names import require_slug
from core.tables.table import plain
from core.unit_of_work import begin
from ledger import models
from refunddesk.finance.permissions import AUDIT_SUBJECT, require_importer


def saved_on(connection: Connection) -> dict[str, ColumnMapping]:
    rows = models.ColumnMapping.all_merchants.filter(connection=connection).order_by("name")
    return {row.name: ColumnMapping.read(row.columns) for row in rows}


def choose(
    connection: Connection, path: Path, name: str | None, encoding: str
) -> ColumnMapping | None:
    """Return the mapping that is named, or else the one whose columns the file has."""
    saved = saved_on(connection)
    if name:
        if name not in saved:
            others = f"It has: {', '.join(saved)}." if saved else "It has none."
            raise Invalid(f'{connection.name} has no mapping "{name}". {others}', field="mapping")
        return saved[name]
    if not saved:
        return None
    header = {plain(column) for column in header_names(path, encoding=encoding)}
    fitting = [key for key, each in saved.items() if {*map(plain, column_names(each))} <= header]
    if len(fitting) > 1:
        raise Invalid(f"Several mappings fit this file. Name one of: {', '.join(fitting)}.")
    return saved[fitting[0]] if fitting else None


def save_mapping(connection: Connection, name: str, mapping: ColumnMapping, *, by: Actor) -> None:
    require_importer(by)
    require_slug(name, field="name")
    columns = mapping.model_dump(exclude_defaults=True)
    with begin(by.merchant, by) as uow:
        models.ColumnMapping.all_merchants.update_or_create(
            merchant=by.merchant, connection=connection, name=name, defaults={"columns": columns}
        )
        uow.record(AUDIT_SUBJECT, "mapping_saved", name=connection.name, mapping=name)


def delete_mapping(connection: Connection, name: str, *, by: Actor) -> None:
    require_importer(by)
    with begin(by.merchant, by) as uow:
        if models.ColumnMapping.all_merchants.filter(connection=connection, name=name).delete()[0]:
            uow.record(AUDIT_SUBJECT, "mapping_deleted", name=connection.name, mapping=name)
