import shlex
from argparse import ArgumentParser
from typing import Any

from approvals import keys
from approvals.clients import add_client
from approvals.models import Client
from core.models import Actor
from refunddesk.cli import arguments, base, grant_options


class Command(base.MerchantCommand):
    help = "Add an agent or integration, and print its key as the last line."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name", help="such as support-bot")
        grant_options.add_options(parser, depth_required=True)
        parser.add_argument(
            "--callback-prefix", metavar="URL", default="", help="where its callback_url may lie"
        )
        arguments.add_defaulted(parser, "--days", keys.LIFE_DAYS, "the key's life")

    def run(self, by: Actor, options: dict[str, Any]) -> None:
        client, key = add_client(
            options["name"],
            callback_prefix=options["callback_prefix"],
            key_days=options["days"],
            by=by,
            **grant_options.given(options),
        )
        name = client.actor.name
        self.progress(*grant_options.unknown_reasons(by.merchant, options["reason"] or ()))
        self.progress(*grant_options.missing_limits(client))
        if client.depth == Client.ISSUES:
            self.progress("Its requests are held until you run: refunddesk certify")
        if client.callback_prefix:
            command = f"refunddesk callbacks secret {shlex.quote(name)}"
            self.progress(f"Its callbacks are signed. For the secret, run: {command}")
        self.progress(f"Added {name}. This is its key, which is shown only once:")
        self.stdout.write(key)
