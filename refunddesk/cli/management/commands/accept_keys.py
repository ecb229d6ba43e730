from typing import Any

from refunddesk.cli import base, database, keys


class Command(base.Command):
    help = (
        "Go on after a key was lost or changed on purpose. It makes any key file that is missing."
    )

    def handle(self, *args: Any, **options: Any) -> None:
        database.prepare(upgrade=True, check_keys=False)
        for loss in keys.accept():
            self.stdout.write(loss)
        self.stdout.write("These keys are the database's own. Back them up, and restart `serve`.")
