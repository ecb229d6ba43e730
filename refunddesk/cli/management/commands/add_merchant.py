from argparse import ArgumentParser
from typing import Any

from refunddesk.admin.merchants import add_merchant
from refunddesk.cli import arguments, base, database


class Command(base.Command):
    help = "Add a merchant (a tenant), or change one that has no cases."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("slug", help="its name in addresses and --merchant, such as acme")
        arguments.add_defaulted(parser, "--currency", "USD", "", metavar="CODE")
        arguments.add_defaulted(parser, "--timezone", "UTC", "such as Europe/Paris", metavar="ZONE")

    def handle(self, *args: Any, **options: Any) -> None:
        database.prepare()
        merchant = add_merchant(
            options["slug"], currency=options["currency"], timezone=options["timezone"]
        )
        self.stdout.write(f"{merchant.slug} is set up ({merchant.currency}, {merchant.timezone}).")
