"""Check our requests to Slack, and the simulator's replies, against Slack's own spec.

    python -m benchmarks.check_slack SPEC.json

The spec is `slack_web_openapi_v2.json` from slackapi/slack-api-specs, or a part of it. Methods
that it leaves out are counted as unchecked.
"""

import json
import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl

from jsonschema import Draft4Validator  # type: ignore[import-untyped, unused-ignore]

from connectors.connector import ConnectorError
from connectors.slack import SlackChat
from connectors.team_chat import Notice
from sandbox.common import Reply, Request
from sandbox.slack import SlackSandbox

Json = dict[str, Any]

NOT_IN_ITS_LISTS = {"fatal_error", "is_archived", "missing_scope", "not_in_channel", "ratelimited"}
"""Errors that Slack's reference gives, and the spec's lists lack for one method or both."""


def exchanges() -> list[tuple[Request, Reply | None]]:
    """Record every call that the connector makes, as it succeeds and as it is refused."""
    notice = Notice(title="<&>", lines=("x" * 999,) * 20, link="https://a.example", owner="a@b.c")
    with SlackSandbox() as slack:
        slack.exchanges, channel = [], slack.channel
        chat = SlackChat(slack.settings, timeout_seconds=5, pace=lambda rate: None)

        def both(message: str) -> None:
            with suppress(ConnectorError):
                chat.post(channel, notice, marker="cp_2")
            with suppress(ConnectorError):
                chat.update(channel, message, notice)

        chat.check()
        first = chat.post(channel, notice, marker="cp_1")
        if chat.find(channel, "cp_1", around=datetime.now(UTC)) != first:
            sys.exit("A post was not found again.")
        slack.users["a@b.c"] = "U0SOMEONE"
        both(first)
        both("1000000000.000001")
        for fault in ("decline", "error_before"):
            slack.add_fault(fault, times=2)
            both(first)
        slack.joined.clear()
        both(first)
        slack.scopes.clear()
        both(first)
        slack.revoked = True
        both(first)
        return slack.exchanges


def request_faults(operation: Json, request: Request) -> Iterator[str]:
    known = {each["name"]: each for each in operation["parameters"] if each["name"] != "token"}
    fields = dict(parse_qsl(f"{request.query_string}&{request.body.decode()}"))
    if request.body and request.headers["content-type"] not in operation["consumes"]:
        yield "its content type is not taken"
    yield from (f"{n} is missing" for n in known if known[n].get("required") and n not in fields)
    for name, value in fields.items():
        if name not in known:
            yield f"{name} is no parameter"
        elif known[name]["type"] == "boolean" and value not in ("true", "false"):
            yield f"{name} is no boolean"


def reply_faults(spec: Json, operation: Json, reply: Reply) -> Iterator[str]:
    body = json.loads(reply.body)
    schema = operation["responses"]["200" if body["ok"] else "default"]["schema"]
    for error in Draft4Validator({**schema, "definitions": spec["definitions"]}).iter_errors(body):
        where = "/".join(map(str, error.path))
        if where == "error" and error.instance in NOT_IN_ITS_LISTS:
            continue
        if where == "message/blocks" and error.validator_value == "object":
            continue  # chat.update's schema types the list of blocks as an object
        yield f"{where}: {error.message[:200]}"


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    spec = json.loads(Path(sys.argv[1]).read_text())
    checked, unchecked, faults = Counter[str](), Counter[str](), []
    for request, reply in exchanges():
        path = request.path.removeprefix("/api")
        if path not in spec["paths"] or reply is None:
            unchecked[path] += 1
            continue
        checked[path] += 1
        operation = spec["paths"][path].get(request.method.lower())
        found = ["wrong HTTP method"]
        if operation:
            found = [*request_faults(operation, request), *reply_faults(spec, operation, reply)]
        faults += [f"{path}: {fault}" for fault in found]
    print(f"Checked: {dict(checked)}\nNot in the spec: {dict(unchecked)}\nFaults: {len(faults)}")
    if faults or not checked:
        sys.exit("\n".join(faults) or "Nothing was checked.")


if __name__ == "__main__":
    main()
