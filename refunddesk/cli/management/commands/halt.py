from argparse import ArgumentParser
from typing import Any

from refunddesk.admin.merchants import operator
from refunddesk.cli import arguments, base
from refunddesk.operations.kill_switch import halt


class Command(base.Command):
    help = "Stop all sending. Cases are still issued and approved, and wait for `resume`."

    def add_arguments(self, parser: ArgumentParser) -> None:
        arguments.add_merchant(parser, "all of them by default")

    def handle(self, *args: Any, **options: Any) -> None:
        for merchant in base.merchants(options["merchant"]):
            halt(by=operator(merchant))
            self.stdout.write(f"{merchant.slug}: sending is halted.")
