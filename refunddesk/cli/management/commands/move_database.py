from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import call_command

from refunddesk.cli import base, move_database


class Command(base.Command):
    help = "Move the data from SQLite into the empty PostgreSQL database of DATABASE_URL."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", nargs="?", type=Path, help="by default, the one in the home")

    def handle(self, *args: Any, **options: Any) -> None:
        path = options["file"] or settings.HOME / "refunddesk.sqlite3"
        self.stdout.write(f"Moved {move_database.move_from(path):,} rows.")
        self.stdout.write(f"Sending is halted in {path.name}. Never serve that file again.")
        call_command("verify", stdout=self.stdout)
