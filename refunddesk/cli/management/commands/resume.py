from typing import Any

from core.models import Actor
from refunddesk.cli import base
from refunddesk.operations.kill_switch import resume
from refunddesk.restores.suspensions import suspended


class Command(base.MerchantCommand):
    help = "Start sending again after `halt` or `restored`."

    def run(self, by: Actor, options: dict[str, Any]) -> None:
        resume(by=by)
        self.stdout.write(f"{by.merchant.slug}: sending has resumed.")
        if waiting := [each.actor.name for each in suspended(by.merchant)]:
            self.stdout.write(
                f"Suspended since the restore: {', '.join(waiting)}."
                " Run `refunddesk confirm_restore`."
            )
