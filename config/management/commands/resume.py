from typing import Any

from config.management import base
from core.models import Actor
from workflows.sending.switches import resume


class Command(base.MerchantCommand):
    help = "Start sending again after `halt` or `restored`."

    def run(self, by: Actor, options: dict[str, Any]) -> None:
        resume(by=by)
        self.stdout.write(f"{by.merchant.slug}: sending has resumed.")
