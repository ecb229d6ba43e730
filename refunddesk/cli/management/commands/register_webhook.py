from argparse import ArgumentParser
from typing import Any

from core.models import Actor
from refunddesk.admin.manage_connections import connection_named, register_webhook
from refunddesk.cli import base


class Command(base.MerchantCommand):
    help = "Have a connection's system post its events to us. It is safe to repeat."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("connection", help="its name, such as stripe")

    def run(self, by: Actor, options: dict[str, Any]) -> None:
        connection = connection_named(by.merchant, options["connection"])
        address = register_webhook(connection, by=by)
        self.stdout.write(f"{connection.name} sends its webhooks to {address}")
