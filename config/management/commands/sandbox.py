from argparse import ArgumentParser
from typing import Any

from config import serving
from config.management import base
from sandbox.stripe import StripeSandbox


class Command(base.Command):
    help = "Run a local Stripe-compatible server with scripted faults."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--port", type=serving.port_number, default=8001)
        parser.add_argument("--webhook-url", metavar="URL", help="where to send its webhooks")

    def handle(self, *args: Any, **options: Any) -> None:
        stopping = serving.stop_signal()
        with StripeSandbox(port=options["port"], webhook_url=options["webhook_url"]) as sandbox:
            self.stdout.write(
                f"The sandbox is at {sandbox.url}. It keeps nothing on disk. To connect it:\n\n"
                f"""  echo '{{"api_key": "{sandbox.api_key}", "base_url": "{sandbox.url}","""
                f""" "webhook_secret": "{sandbox.webhook_secret}"}}' | refunddesk connect stripe"""
            )
            self.stdout.flush()
            stopping.wait()
