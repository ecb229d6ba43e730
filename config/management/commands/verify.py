import json
from argparse import ArgumentParser
from dataclasses import asdict
from typing import Any

from django.core.management.base import CommandError

from config.management import base
from workflows.verification import CHECKS, verify


class Command(base.Command):
    help = "Check the books, the audit chain and the five promises."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--merchant", metavar="SLUG", help="by default, all of them")
        parser.add_argument("--json", action="store_true", help="write the report as JSON")

    def handle(self, *args: Any, **options: Any) -> None:
        found = {each.slug: verify(each) for each in base.merchants(options["merchant"])}
        rows = [{"merchant": slug, **asdict(v)} for slug in found for v in found[slug]]
        if options["json"]:
            report = {
                "ok": not rows,
                "merchants": [*found],
                "checks": [*CHECKS],
                "violations": rows,
            }
            self.stdout.write(json.dumps(report, indent=2))
        else:
            for slug, violations in found.items():
                for line in [*map(str, violations)] or [f"all {len(CHECKS)} checks passed."]:
                    self.stdout.write(f"{slug}: {line}")
        if rows:
            raise CommandError(f"Found {len(rows)} violation{'s' if len(rows) > 1 else ''}.")
