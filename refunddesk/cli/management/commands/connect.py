import sys
from argparse import ArgumentParser
from typing import Any

from connectors.connector import Connector
from connectors.kinds import CONNECTORS, GATEWAYS
from core.documents import parse_json
from core.errors import Invalid
from core.models import Actor, Connection
from refunddesk import inbound_webhooks
from refunddesk.admin.manage_connections import register_webhook, set_rail, warnings_for
from refunddesk.cli import base
from refunddesk.connection_setup.connect import connect
from workflows.connections import connector_of, webhook_address

MAX_SETTINGS_BYTES = 100_000
KINDS = (*CONNECTORS, Connection.MANUAL)


class Command(base.MerchantCommand):
    help = "Test and store a connection. Its settings are JSON on standard input."

    def add_arguments(self, parser: ArgumentParser) -> None:
        which = parser.add_mutually_exclusive_group(required=True)
        which.add_argument(
            "kind", nargs="?", help="such as stripe; manual, if a person sends the money"
        )
        which.add_argument("--list", action="store_true", help="print the kinds")
        parser.add_argument(
            "--name", help="the kind by default; an existing one gets these settings"
        )
        parser.add_argument(
            "--register-webhook", action="store_true", help="then have it post its events to us"
        )

    def handle(self, *args: Any, **options: Any) -> None:
        if options["list"]:
            self.stdout.write("\n".join(KINDS))
        else:
            super().handle(*args, **options)

    def run(self, by: Actor, options: dict[str, Any]) -> None:
        kind, name = options["kind"], options["name"] or options["kind"]
        if kind not in KINDS:
            raise Invalid(f'"{kind}" is not a kind of connection. Use {", ".join(KINDS)}.')
        values = self._read_settings(kind)
        if kind == Connection.MANUAL:
            connection = set_rail(name, values, by=by)
            self.stdout.write(f"A person sends the refunds of payments that name {name}.")
        else:
            connection = connect(kind, values, name=name, by=by)
            self.stdout.write(f"Connected {name} in {'live' if connection.live else 'test'} mode.")
            for warning in warnings_for(connection):
                self.progress(f"Warning: {warning}")
        if options["register_webhook"]:
            self.stdout.write(f"It sends its webhooks to {register_webhook(connection, by=by)}")
        elif kind in CONNECTORS and inbound_webhooks.receivers_for(CONNECTORS[kind]):
            self._explain_webhooks(connection)
        if kind in GATEWAYS:
            self.stdout.write("Recent payments are pulled in while `refunddesk serve` runs.")

    def _read_settings(self, kind: str) -> dict[str, Any]:
        form = CONNECTORS[kind].form if kind in CONNECTORS else ()
        names = [s.name for s in form if s.required] if form else ["instructions"]
        example = "{" + ", ".join(f'"{name}": "..."' for name in names) + "}"
        if sys.stdin.isatty():
            self.progress(f"Paste the settings, such as {example}, then press Ctrl-D.")
        text = sys.stdin.buffer.read(MAX_SETTINGS_BYTES).decode("utf-8-sig")
        values = parse_json(text or "null")
        if not isinstance(values, dict):
            raise Invalid(f"Give the settings on standard input, such as {example}.")
        return values

    def _explain_webhooks(self, connection: Connection) -> None:
        connector = connector_of(connection, Connector)
        if connector.has_webhooks:
            self.stdout.write(f"Have its webhooks sent to {webhook_address(connection)}")
            return
        polled = ", so refunds are followed by polling" if connection.kind in GATEWAYS else ""
        self.stdout.write(f"It has no webhook{polled}.")
        if connector.registers_webhook():
            self.stdout.write(f"To add one, run `refunddesk register_webhook {connection.name}`.")
