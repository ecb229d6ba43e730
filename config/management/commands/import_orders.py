import json
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError

from config.management import base
from connectors.order_files import json_lines
from core.models import Actor
from core.tables.text import open_lines
from workflows.intake.importing import import_orders


class Command(base.MerchantCommand):
    help = "Import orders from JSON Lines."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument("--dry-run", action="store_true", help="store nothing")

    def run(self, by: Actor, options: dict[str, Any]) -> None:
        with open_lines(options["file"]) as lines:
            report = import_orders(json_lines.read(lines), by=by, dry_run=options["dry_run"])
        self.stdout.write(json.dumps(report.as_json()))
        if report.rows["bad"]:
            raise CommandError(f"Bad rows: {report.rows['bad']:,}.")
