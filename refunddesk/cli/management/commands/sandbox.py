import json
from argparse import ArgumentParser
from typing import Any

from core.errors import Invalid
from refunddesk.cli import arguments, base, supervisor
from sandbox.common import SandboxError
from sandbox.kinds import ALL_SANDBOXES


class Command(base.Command):
    help = "Run a local simulator of an outside system, with scripted faults."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "kind",
            nargs="?",
            choices=ALL_SANDBOXES,
            default="stripe",
            metavar="kind",
            help="one of %(choices)s; stripe by default",
        )
        arguments.add_port(parser, default=8001)
        parser.add_argument("--webhook-url", metavar="URL", help="where to send its webhooks")

    def handle(self, *args: Any, **options: Any) -> None:
        kind = options["kind"]
        try:
            sandbox = ALL_SANDBOXES[kind](port=options["port"], webhook_url=options["webhook_url"])
        except SandboxError as error:
            raise Invalid(str(error), field="--webhook-url") from None
        stopping = supervisor.stop_signal()
        with sandbox:
            self.stdout.write(
                f"The sandbox is at {sandbox.url}. It keeps nothing on disk. To connect it:\n\n"
                f"  echo '{json.dumps(sandbox.settings)}' | refunddesk connect {kind}"
            )
            self.stdout.flush()
            stopping.wait()
