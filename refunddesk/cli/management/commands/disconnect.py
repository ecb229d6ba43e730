from argparse import ArgumentParser
from typing import Any

from core.models import Actor
from refunddesk.admin.disconnect import disconnect
from refunddesk.admin.manage_connections import connection_named
from refunddesk.cli import base


class Command(base.MerchantCommand):
    help = "Retire a connection: its secrets are wiped, and its records stay."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("connection", help="its name, such as stripe")

    def run(self, by: Actor, options: dict[str, Any]) -> None:
        connection = connection_named(by.merchant, options["connection"])
        left = disconnect(connection, by=by)
        self.stdout.write(f"Disconnected {connection.name}. Its records stay.")
        for line in left:
            self.stdout.write(f"  {line}")
        if not connection.is_manual:
            self.stdout.write("Revoke its key and remove its webhook in that system too.")
        self.stdout.write(
            f"To undo this, run `refunddesk connect {connection.kind} --name {connection.name}`."
        )
