from argparse import ArgumentParser
from typing import Any

from config.management import base
from core.errors import Invalid
from core.models import Actor, Connection
from workflows.administration.connecting import register_webhook


class Command(base.MerchantCommand):
    help = "Have a connection's system post its events to us. It is safe to repeat."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("connection", help="its name, such as stripe")

    def run(self, by: Actor, options: dict[str, Any]) -> None:
        known = {c.name: c for c in Connection.of(by.merchant).order_by("name")}
        if (name := options["connection"]) not in known:
            raise Invalid(f'There is no connection "{name}". There are: {", ".join(known)}.')
        self.stdout.write(f"{name} sends its webhooks to {register_webhook(known[name], by=by)}")
