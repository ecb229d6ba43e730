import json
from argparse import ArgumentParser
from typing import Any

from django.core.serializers.json import DjangoJSONEncoder

from approvals.clients import client_named
from core.errors import Invalid
from core.models import Actor
from policies.wording import counted
from refunddesk.callbacks import endpoints
from refunddesk.callbacks.models import Delivery, Endpoint
from refunddesk.callbacks.queries import Health, delivery_log, health_of
from refunddesk.cli import arguments, base

LOG_LENGTH = 100

_ACTIONS = (
    *("list", "add", "prefix", "secret", "rotate", "log"),
    *("replay", "discard", "pause", "resume", "remove"),
)
_TARGET = (
    "an address, for add and prefix; else an endpoint's id, or a client's name for its"
    " callback_urls; replay also takes one callback's id"
)


class Command(base.MerchantCommand):
    help = "Manage callbacks: endpoints, prefixes, secrets, the delivery log and replays."

    def add_arguments(self, parser: ArgumentParser) -> None:
        actions = "one of %(choices)s; list by default"
        parser.add_argument(
            "action", choices=_ACTIONS, nargs="?", default="list", metavar="action", help=actions
        )
        parser.add_argument("target", nargs="?", help=_TARGET)
        parser.add_argument("--client", metavar="NAME", help="for add and prefix")
        arguments.add_list(parser, "--state", choices=endpoints.STATES, help="for add, only these")
        parser.add_argument(
            "--status", choices=Delivery.Status.values, default="", help="for log, only these"
        )
        parser.add_argument(
            "--at-once", action="store_true", help="for rotate: void the old secret now"
        )
        parser.add_argument("--json", action="store_true", help="for list and log: report as JSON")

    def run(self, by: Actor, options: dict[str, Any]) -> None:
        action, target = options["action"], options["target"]
        if action == "list":
            rows = [_endpoint_row(health_of(each)) for each in endpoints.in_use(by.merchant)]
            self._report(rows, "There are no endpoints.", as_json=options["json"])
        elif target is None:
            raise Invalid(f"{action} needs a target: {_TARGET}.")
        elif action in ("add", "prefix"):
            self._set_address(by, target, options)
        elif action == "log":
            log = delivery_log(_endpoint(by, target), status=options["status"])[:LOG_LENGTH]
            self._report([*map(_delivery_row, log)], "There are none.", as_json=options["json"])
        elif action == "secret":
            self.stdout.write(endpoints.reveal_secret(_endpoint(by, target), by=by))
        elif action == "rotate":
            overlap = not options["at_once"]
            secret = endpoints.rotate_secret(_endpoint(by, target), overlap=overlap, by=by)
            self.progress(f"The old secret {'also signs for 24 hours' if overlap else 'is void'}.")
            self.stdout.write(secret)
        else:
            self.stdout.write(_change(action, by, target))

    def _set_address(self, by: Actor, url: str, options: dict[str, Any]) -> None:
        client = client_named(by.merchant, options["client"]) if options["client"] else None
        if options["action"] == "add":
            endpoint = endpoints.add(url, client=client, states=options["state"], by=by)
        elif client:
            endpoint = endpoints.set_prefix(client, url, by=by)
        else:
            raise Invalid("Say whose prefix it is.", field="--client")
        if not url.strip():
            self.stdout.write("The client's requests can name no callback_url now.")
            return
        self.progress(f"{endpoint.pk} is set. This is the secret that signs its callbacks:")
        self.stdout.write(endpoints.reveal_secret(endpoint, by=by))

    def _report(self, rows: list[dict[str, object]], empty: str, *, as_json: bool) -> None:
        if as_json:
            self.stdout.write(json.dumps({"results": rows}, cls=DjangoJSONEncoder))
            return
        cells = [[str(value or "-") for value in row.values()] for row in rows]
        table = [list(rows[0]), *cells] if rows else [[empty]]
        widths = [max(map(len, column)) for column in zip(*table, strict=True)]
        for line in table:
            self.stdout.write("  ".join(map(str.ljust, line, widths)).rstrip())


def _endpoint(by: Actor, name: str) -> Endpoint:
    if found := endpoints.in_use(by.merchant).filter(pk=name).first():
        return found
    if name.startswith(("ep_", "cb_")):
        raise Invalid(f"There is nothing here called {name}. Run: refunddesk callbacks list")
    return endpoints.of_requests(client_named(by.merchant, name), by=by)


def _change(action: str, by: Actor, target: str) -> str:
    if action == "replay":
        one = Delivery.of(by.merchant).filter(pk=target).first()
        endpoint = one.endpoint if one else _endpoint(by, target)
        count = endpoints.replay(endpoint, one.pk if one else None, by=by)
        return f"Queued {counted(count, 'callback')} to be sent again."
    endpoint = _endpoint(by, target)
    if action == "discard":
        return f"Discarded {counted(endpoints.discard(endpoint, by=by), 'callback')}."
    change = {"pause": endpoints.pause, "resume": endpoints.resume, "remove": endpoints.remove}
    change[action](endpoint, by=by)
    return f"{endpoint.pk} is {action}d."


def _endpoint_row(found: Health) -> dict[str, object]:
    endpoint = found.endpoint
    return {
        "id": endpoint.pk,
        "kind": endpoint.kind,
        "client": endpoint.client.actor.name if endpoint.client else None,
        "status": found.status,
        "pending": found.pending,
        "failed": found.failed,
        "address": endpoint.address,
    }


def _delivery_row(delivery: Delivery) -> dict[str, object]:
    return {
        "id": delivery.pk,
        "created_at": delivery.created_at.isoformat(timespec="seconds"),
        "case": delivery.case_id,
        "event": delivery.event,
        "status": delivery.status,
        "tries": delivery.tries,
        "result": delivery.result,
    }
