from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from core.models import Actor
from refunddesk.cli import base, output
from refunddesk.compliance.seals import take_seal


class Command(base.MerchantCommand):
    help = "Seal the audit trail and print the seal, to keep elsewhere for verify --seal."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--output", type=Path, metavar="FILE", help="by default, standard output"
        )

    def run(self, by: Actor, options: dict[str, Any]) -> None:
        seal = take_seal(by=by)
        if path := options["output"]:
            output.write_file([seal.text.encode()], path)
            self.progress(f"Wrote seal {seal.number} to {path}.")
        else:
            self.stdout.write(seal.text)
