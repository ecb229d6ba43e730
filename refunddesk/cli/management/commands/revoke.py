from argparse import ArgumentParser
from typing import Any

from approvals.clients import client_named
from core.models import Actor
from refunddesk.cli import arguments, base
from refunddesk.clients.grants import revoke

_EFFECTS = {
    "credential": "its key stops working",
    "capability": "its requests are held",
    "certificate": "it drops to depth 1",
}


class Command(base.MerchantCommand):
    help = "Take authority from a client, also over refunds issued but not yet sent."

    def add_arguments(self, parser: ArgumentParser) -> None:
        arguments.add_client(parser)
        levels = parser.add_mutually_exclusive_group(required=True)
        for level, effect in _EFFECTS.items():
            levels.add_argument(
                f"--{level}", dest="level", action="store_const", const=level, help=effect
            )

    def run(self, by: Actor, options: dict[str, Any]) -> None:
        revoke(client_named(by.merchant, options["name"]), options["level"], by=by)
        self.stdout.write(f"{options['name']}: {_EFFECTS[options['level']]}.")
