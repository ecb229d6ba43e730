from argparse import ArgumentParser
from typing import Any

from approvals.clients import certify, client_named
from config.management import base
from core.errors import Invalid
from core.models import Actor


class Command(base.MerchantCommand):
    help = "Certify a client to a depth for 90 days, on your word."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name")
        parser.add_argument("--depth", type=int, choices=range(1, 5), required=True)
        parser.add_argument("--attest", metavar="TEXT", required=True, help="why you trust it")

    def run(self, by: Actor, options: dict[str, Any]) -> None:
        if not options["attest"].strip():
            raise Invalid("Say why this client can be trusted.", field="--attest")
        client = client_named(by.merchant, options["name"])
        certificate = certify(client, depth=options["depth"], attestation=options["attest"], by=by)
        until = by.merchant.day_of(certificate.expires_at)
        self.stdout.write(
            f"{client.actor.name} is certified to depth {client.depth} until {until}."
        )
