from typing import Any

from refunddesk.admin.merchants import operator
from refunddesk.cli import base
from refunddesk.restores.record import mark_restored


class Command(base.Command):
    help = "Declare a restore from a backup: halt, and hold back older authority."

    def handle(self, *args: Any, **options: Any) -> None:
        for merchant in base.merchants(None):
            mark_restored(by=operator(merchant))
        self.stdout.write(
            "Sending is halted. Start `refunddesk serve`: it syncs the gateways, adopts refunds"
            " that had gone out, and puts other unsent approvals before a person again.\n"
            "Run `refunddesk confirm_restore` to say who still has access, then"
            " `refunddesk resume`."
        )
