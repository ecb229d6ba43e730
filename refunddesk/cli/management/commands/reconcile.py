import json
from argparse import ArgumentParser
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from connectors.connector import ConnectorError
from connectors.reports.mapping import ColumnMapping
from core.documents import about
from core.errors import Invalid, Unavailable
from core.models import Actor, Connection
from core.names import require_slug
from core.yaml_text import BooleanYamlLoader, read_yaml_file
from ledger import queries
from ledger.coverage import Coverage
from ledger.models import Break
from refunddesk.cli import arguments, base
from refunddesk.finance.import_reports import ImportResult, Reading, reconcile_file
from refunddesk.finance.mappings import save_mapping
from refunddesk.finance.pull_reports import pull_now
from refunddesk.finance.queries import paying_connection_named

MAX_SHOWN = 50


class Command(base.MerchantCommand):
    help = "Import a settlement report and match it to the books. Breaks still exit 0."

    def add_arguments(self, parser: ArgumentParser) -> None:
        source, add = parser.add_mutually_exclusive_group(required=True), parser.add_argument
        source.add_argument("file", nargs="?", type=Path, help="CSV, gzipped CSV or XLSX")
        source.add_argument("--pull", action="store_true", help="read the gateway's API instead")
        add("--connection", metavar="NAME", required=True, help="whose report it is")
        arguments.add_json(parser)
        add("--mapping", metavar="NAME|FILE", help="a saved column mapping, or one in YAML")
        add("--save-mapping", metavar="NAME", help="keep that file's mapping for next time")
        arguments.add_notation(parser)
        add("--timezone", metavar="ZONE", help="for times with none; the merchant's by default")
        arguments.add_encoding(parser, default=None)

    def run(self, by: Actor, options: dict[str, Any]) -> None:
        connection = paying_connection_named(by.merchant, options["connection"])
        try:
            if options["pull"]:
                outcomes = list(pull_now(connection, by=by))
            else:
                outcomes = [_import(connection, options, by)]
        except ConnectorError as error:
            raise Unavailable(f"The gateway could not be read. {error}") from None
        self.progress(*(note for outcome in outcomes for note in outcome.report.notes))
        (self._write_json if options["json"] else self._write_text)(connection, outcomes)

    def _write_json(self, connection: Connection, outcomes: Sequence[ImportResult]) -> None:
        """Write the result one break at a time, since the wrong file can make a million."""
        rows, matched = _totals(outcomes)
        self.stdout.write(f'{{"rows": {rows}, "matched": {matched}, "breaks": [', ending="")
        still = (
            Break.open_on(connection).order_by("reference").values("kind", "reference", "detail")
        )
        for n, found in enumerate(still.iterator(2000)):
            self.stdout.write(f"{',' if n else ''}\n  {json.dumps(found)}", ending="")
        self.stdout.write("]}")

    def _write_text(self, connection: Connection, outcomes: Sequence[ImportResult]) -> None:
        write, still = self.stdout.write, Break.open_on(connection).order_by("reference")
        for outcome in outcomes:
            report = outcome.report
            what = "was already imported" if outcome.repeat else "is imported"
            write(f"Report {report.pk} {what}: {report.layout}. New rows: {outcome.added:,}.")
        rows, matched = _totals(outcomes)
        count = still.count()
        write(f"Rows: {rows:,}. Refunds matched: {matched:,}. Open breaks: {count:,}.")
        for found in still[:MAX_SHOWN]:
            write(f"  {found.kind}: {found.reference}: {found.detail}")
        if count > MAX_SHOWN:
            write(f"  And {count - MAX_SHOWN:,} more, which --json lists.")
        for first, last in Coverage.of(connection).gaps:
            days = first if first == last else f"{first} to {last}"
            write(f"No report covers {days}.")
        if bypassed := queries.bypassed(connection.merchant).filter(connection=connection).count():
            write(f"Matched refunds that bypassed approval: {bypassed:,}. See /finance/breaks/.")


def _totals(outcomes: Sequence[ImportResult]) -> tuple[int, int]:
    return sum(each.report.rows for each in outcomes), sum(each.matched for each in outcomes)


def _import(connection: Connection, options: dict[str, Any], by: Actor) -> ImportResult:
    said = {name: options[name] for name in Reading.model_fields if options[name]}
    mapping, name = None, options["save_mapping"]
    if {".", "/"} & set(said.get("mapping", "")):  # which no saved name has
        with about("--mapping"):
            mapping = _read_mapping(Path(said.pop("mapping")))
    if name and not mapping:
        raise Invalid("Give the mapping's file with --mapping.", field="--save-mapping")
    if name:
        require_slug(name, field="--save-mapping")
    path = options["file"]
    outcome = reconcile_file(
        path, connection, Reading.read(said), name=path.name, by=by, mapping=mapping
    )
    if name and mapping:
        save_mapping(connection, name, mapping, by=by)
    return outcome


def _read_mapping(path: Path) -> ColumnMapping:
    try:
        return ColumnMapping.read(read_yaml_file(path, BooleanYamlLoader))
    except Invalid as problem:
        raise Invalid(str(problem)) from None
