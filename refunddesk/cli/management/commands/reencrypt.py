from typing import Any

from refunddesk.cli import base, database
from refunddesk.operations import secrets


class Command(base.Command):
    help = "Put every stored secret under the first encryption key."

    def handle(self, *args: Any, **options: Any) -> None:
        database.prepare()
        self.stdout.write(f"Secrets now under the first key: {secrets.reencrypt()}.")
