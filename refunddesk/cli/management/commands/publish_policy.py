from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from core.models import Actor
from policies.versions import publish
from refunddesk.cli import arguments, base


class Command(base.MerchantCommand):
    help = "Publish a policy file as a new, immutable version."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, help="in YAML; show_policy prints one to edit")

    def run(self, by: Actor, options: dict[str, Any]) -> None:
        version = publish(arguments.policy_text(options["file"]), by=by)
        self.stdout.write(
            f"Published {version.name} version {version.version},"
            f" for purchases from {version.effective_from}."
        )
