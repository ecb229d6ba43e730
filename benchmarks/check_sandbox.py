"""Check the Stripe connector's requests and the sandbox's answers against Stripe's OpenAPI file.

Usage: python -m benchmarks.check_sandbox SPECS_DIR

SPECS_DIR holds `stripe.json`, which is `spec3.json` from github.com/stripe/openapi, whole or cut
down. Everything is also checked against the installed SDK's types, which alone check the routes
and the enum values that the file lacks.
"""

import argparse
import json
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from typing import Any

import stripe
from jsonschema import Draft4Validator, ValidationError  # type: ignore[import-untyped, unused-ignore]

from benchmarks.providers.openapi import named, with_nulls
from sandbox.stripe.routes import ROUTES
from tests.sandbox import stripe_sdk as sdk
from tests.sandbox.stripe_tour import Json, Sample, routes_missed, take_samples

RESHAPED = ("invoice", "line_item", "credit_note", "subscription")
"""API version 2025-03-31.basil changed these, so an older file cannot check them."""


def operation_of(spec: Json, route: str) -> Json | None:
    for path, operations in spec["paths"].items():
        parts = ["{id}" if part.startswith("{") else part for part in path.split("/")]
        for method, operation in operations.items():
            if f"{method.upper()} {'/'.join(parts)}" == route:
                return dict(operation)
    return None


def request_schema(operation: Json) -> Json:
    queries = [each for each in operation.get("parameters", []) if each["in"] == "query"]
    contents = operation.get("requestBody", {}).get("content", {})
    body: Json = next((content["schema"] for content in contents.values()), {})
    fields = {each["name"]: each["schema"] for each in queries} | body.get("properties", {})
    return body | {"properties": fields, "additionalProperties": False}


def reply_checks(spec: Json, sample: Sample) -> list[tuple[Json, Json]]:
    """Pair schemas with what must fit them: the operation's own, or those of the objects."""
    if operation := operation_of(spec, sample.route):
        response = operation["responses"]["200" if sample.status == 200 else "default"]
        return [(response["content"]["application/json"]["schema"], sample.body)]
    listed = sample.body.get("object") in ("list", "search_result")
    objects = sample.body["data"] if listed else [sample.body]
    if sample.route == "webhook":  # the event's schema lets its object be anything
        objects.append(sample.body["data"]["object"])
    names = ((each.get("object", "error"), each) for each in objects)
    return [
        (named(name), each)
        for name, each in names
        if name in spec["components"]["schemas"] and name not in RESHAPED
    ]


def is_newer_than_spec(error: ValidationError, body: Json) -> bool:
    if error.validator == "anyOf":
        branches = groupby(error.context, key=lambda inner: inner.relative_schema_path[0])
        return any(all(is_newer_than_spec(e, body) for e in errors) for _, errors in branches)
    if error.validator != "enum":
        return False
    *path, field = error.absolute_path
    owner: Any = body
    for step in path:
        owner = owner[step]
    sdk_class = sdk.SDK_CLASSES.get(owner.get("object", "")) if isinstance(owner, dict) else None
    return error.instance in sdk.literals(getattr(sdk_class, "__annotations__", {}).get(field))


def problems(spec: Json, sample: Sample) -> Iterator[str]:
    checks = reply_checks(spec, sample)
    if sample.sent is not None:
        yield from sdk.request_mismatches(sample.route, sample.sent)
        if operation := operation_of(spec, sample.route):
            checks.append((request_schema(operation), sample.sent))
    if sample.status == 200:
        yield from sdk.reply_mismatches(sample.body)
    for schema, body in checks:
        validator = Draft4Validator({"allOf": [schema], "components": spec["components"]})
        for error in validator.iter_errors(body):
            if not is_newer_than_spec(error, body):
                yield f"{sample.route} ({sample.status}) {error.json_path}: {error.message[:200]}"


def main() -> int:
    parser = argparse.ArgumentParser(description="Check the Stripe sandbox against its spec.")
    parser.add_argument("specs_dir", type=Path, help="a folder that holds stripe.json")
    path = parser.parse_args().specs_dir / "stripe.json"
    if not path.is_file():
        parser.error(f"{path} is not a file")
    spec = with_nulls(json.loads(path.read_text(encoding="utf-8")))
    samples = take_samples()
    found = [problem for sample in samples for problem in problems(spec, sample)]
    found += [f"{route} was not driven" for route in sorted(routes_missed(samples))]
    for problem in found:
        print(problem)
    sent = [sample for sample in samples if sample.sent is not None]
    webhooks = [sample for sample in samples if sample.route == "webhook"]
    replies = [sample for sample in samples if sample.route != "webhook"]
    print(f"{len(ROUTES)} routes, against API {spec['info']['version']} and SDK {stripe.VERSION}")
    for name, group, in_file in (
        ("requests", sent, [s for s in sent if operation_of(spec, s.route)]),
        ("replies", replies, [s for s in replies if reply_checks(spec, s)]),
        ("webhooks", webhooks, [s for s in webhooks if reply_checks(spec, s)]),
    ):
        print(f"{len(group)} {name}, of which the file covers {len(in_file)}")
    print(f"{len(found)} problems")
    return 1 if found else 0


if __name__ == "__main__":
    raise SystemExit(main())
