from typing import Any

from config import database
from config.management import base
from workflows.operating import secrets


class Command(base.Command):
    help = "Put every stored secret under the first encryption key."

    def handle(self, *args: Any, **options: Any) -> None:
        database.prepare()
        self.stdout.write(f"Secrets now under the first key: {secrets.reencrypt()}.")
