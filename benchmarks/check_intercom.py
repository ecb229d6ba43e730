"""Check our requests to Intercom, and the simulator's replies, against Intercom's OpenAPI file.

    python -m benchmarks.check_intercom SPEC.json

The spec is version 2.16 from github.com/intercom/Intercom-OpenAPI, as JSON, whole or cut down. Of a
route that it leaves out, only the records in the reply are checked.
"""

import json
import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path

from benchmarks.providers.openapi import Spec, Specs, named
from connectors.connector import NotFound
from connectors.help_desk import Status
from connectors.intercom import IntercomHelpDesk
from sandbox.common import Reply, Request
from sandbox.common.rest import match
from sandbox.help_desks.intercom import IntercomSandbox

RECORDS = {
    "GET /admins/{id}": ("admin", ""),
    "GET /tags": ("tag", "data"),
    "POST /conversations/search": ("conversation", "conversations"),
}
"""For each route that a cut-down file may lack: its records' schema, and their list."""


def tour(server: IntercomSandbox) -> None:
    """Make every call that the connector makes."""
    settings = server.settings | {"solved_state": "8", "open_state": "9"}
    desk = IntercomHelpDesk(settings, timeout_seconds=5, pace=lambda rate: None)
    desk.check()
    server.set_page_size(1)
    plain = server.open_ticket("c17@example.com", "Hello", files={"a.png": "x"}, anonymous=True)
    tracked = server.open_ticket(
        "c18@example.com", "Hi", fields={"ticket_state": "1"}, tags=["vip"]
    )
    for id in (plain, tracked):
        server.tag(id)
        server.agent_writes(id, "Noted", public=False)
        server.customer_replies(id, "More", files={"b.png": "y"})
        ticket = desk.read(id)
        desk.taggers(ticket)
        for public in (True, False):
            desk.post(ticket, "<Paid> & done\nhttps://example.com/", public=public)
        for status in (Status.PENDING, Status.SOLVED, Status.OPEN):
            desk.set_status(ticket, status)
    list(desk.tagged(datetime.now(UTC) - timedelta(hours=1)))
    with suppress(NotFound):
        desk.read("404")


def record_faults(spec: Spec, request: Request, reply: Reply) -> Iterator[str]:
    schema, listed = RECORDS[request.route]
    body = json.loads(reply.body)
    for record in body[listed] if listed else [body]:
        yield from spec.problems(named(schema), record)


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    path = Path(sys.argv[1])
    specs, spec = Specs([path]), Spec(path)
    with IntercomSandbox() as server:
        server.exchanges = []
        tour(server)
    whole, partly = Counter[str](), Counter[str]()
    faults = [f"{r} was not called" for r in server._routes() if r not in server.request_counts()]
    versions = spec.schemas["intercom_version"]["enum"]
    for sent, reply in server.exchanges:
        request = match(server._routes(), sent)
        if reply is None or not request.route:
            faults.append(f"{sent.method} {sent.path} was not served")
            continue
        known = specs.knows(request.route)
        (whole if known else partly)[request.route] += 1
        found = [
            *(specs.problems(request, reply) if known else record_faults(spec, request, reply))
        ]
        if request.headers.get("intercom-version") not in versions:
            found.append("names no known version")
        faults += [f"{request.route}: {fault}" for fault in found]
    print(f"Requests and replies checked: {whole.total()}, on {len(whole)} routes")
    print(f"Only the records checked: {partly.total()}, on {', '.join(partly) or 'no route'}")
    print(f"Faults: {len(faults)}")
    if faults:
        sys.exit("\n".join(dict.fromkeys(faults)))


if __name__ == "__main__":
    main()
