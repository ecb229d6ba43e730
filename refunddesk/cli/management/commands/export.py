from argparse import ArgumentParser, ArgumentTypeError
from datetime import date
from pathlib import Path
from typing import Any

from core.errors import Invalid
from core.models import Actor
from core.modes import Mode
from core.tables.writers import FORMATS
from refunddesk.cli import arguments, base, output
from refunddesk.compliance.exports.export_table import KINDS, export


class Command(base.MerchantCommand):
    help = "Export refunds, the journal, the reconciliation, breaks or the audit trail."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("kind", choices=KINDS, help="which table")
        add("--from", dest="first", type=_day, metavar="DATE", help="the first day")
        add("--to", dest="last", type=_day, metavar="DATE", help="the last day, which is included")
        add("--format", choices=FORMATS, help="by default that of --output's name, or else csv")
        add("--output", type=Path, metavar="FILE", help="by default, standard output")
        add("--json", dest="format", action="store_const", const="json", help="as --format json")
        arguments.add_mode(parser)

    def run(self, by: Actor, options: dict[str, Any]) -> None:
        path = options["output"]
        named = path.suffix[1:].lower() if path else ""
        format = options["format"] or (named if named in FORMATS else "csv")
        if format == "xlsx" and not path and self.stdout.isatty():
            raise Invalid("A workbook cannot be shown in a terminal. Add --output FILE.")
        download = export(
            options["kind"],
            first=options["first"],
            last=options["last"],
            format=format,
            mode=Mode.parse(options["mode"]),
            by=by,
        )
        if path:
            output.write_file(download.pieces, path)
            self.progress(f"Wrote {path}.")
        else:
            output.write_out(download.pieces, self.stdout)


def _day(text: str) -> date:
    try:
        return date.fromisoformat(text)
    except ValueError:
        raise ArgumentTypeError(f"{text!r} is not a day. Write it like 2026-11-30.") from None
