from argparse import ArgumentParser
from dataclasses import replace
from typing import Any

from approvals.clients import Grant, client_named
from core.models import Actor
from refunddesk.cli import arguments, base, grant_options
from refunddesk.clients import grants


class Command(base.MerchantCommand):
    help = "Change and show what a client may do. A list replaces the old one."

    def add_arguments(self, parser: ArgumentParser) -> None:
        arguments.add_client(parser)
        grant_options.add_options(parser, depth_required=False)
        arguments.add_list(
            parser, "--clear", choices=[*grant_options.LISTS], metavar="LIST", help="empty these"
        )

    def run(self, by: Actor, options: dict[str, Any]) -> None:
        client = client_named(by.merchant, options["name"])
        before = Grant.of(client)
        emptied: dict[str, Any] = {grant_options.LISTS[option]: [] for option in options["clear"]}
        after = replace(before, **emptied | grant_options.given(options))
        grants.change(client, after, was=before, by=by)
        self.progress(*grant_options.unknown_reasons(by.merchant, options["reason"] or ()))
        self.progress(*grant_options.missing_limits(client_named(by.merchant, options["name"])))
        for name, value in after.as_recorded().items():
            shown = "; ".join(value) or "none set" if isinstance(value, list) else value
            self.stdout.write(f"{name}: {shown}")
