from argparse import ArgumentParser
from typing import Any

from policies.document import json_schema
from policies.summary import STARTERS
from refunddesk.cli import base


class Command(base.Command):
    help = "Print a starting policy to edit, or the JSON Schema of policies."

    def add_arguments(self, parser: ArgumentParser) -> None:
        which = parser.add_mutually_exclusive_group(required=True)
        which.add_argument("starter", nargs="?", choices=sorted(STARTERS), help="which policy")
        which.add_argument("--schema", action="store_true", help="print the schema, for editors")

    def handle(self, *args: Any, **options: Any) -> None:
        if options["schema"]:
            self.report_json(json_schema())
        else:
            self.stdout.write(STARTERS[options["starter"]].read_text(encoding="utf-8"))
