from argparse import ArgumentParser
from typing import Any

from refunddesk.admin.merchants import add_merchant
from refunddesk.cli import base, database


class Command(base.Command):
    help = "Add a merchant (a tenant), or change one that has no cases."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("slug", help="its name in addresses and --merchant, such as acme")
        parser.add_argument(
            "--currency", default="USD", metavar="CODE", help="%(default)s by default"
        )
        parser.add_argument(
            "--timezone",
            default="UTC",
            metavar="ZONE",
            help="such as Europe/Paris; %(default)s by default",
        )

    def handle(self, *args: Any, **options: Any) -> None:
        database.prepare()
        merchant = add_merchant(
            options["slug"], currency=options["currency"], timezone=options["timezone"]
        )
        self.stdout.write(f"{merchant.slug} is set up ({merchant.currency}, {merchant.timezone}).")
