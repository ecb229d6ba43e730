"""Validates requests, replies and events against a provider's OpenAPI 3.0 files."""

import json
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from jsonschema import Draft4Validator  # type: ignore[import-untyped, unused-ignore]

from sandbox.common import Reply, Request

Json = dict[str, Any]

_PAYPAL_RESOURCES = {"capture": "capture-2", "authorization": "authorization-2"}


def with_nulls(node: Any) -> Any:
    """Turn OpenAPI 3.0's `nullable` into JSON Schema."""
    if isinstance(node, list):
        return [with_nulls(item) for item in node]
    if not isinstance(node, dict):
        return node
    schema = {name: with_nulls(value) for name, value in node.items()}
    return {"anyOf": [{"type": "null"}, schema]} if node.get("nullable") is True else schema


def named(name: str) -> Json:
    return {"$ref": f"#/components/schemas/{name}"}


def without_names(route: str) -> str:
    return re.sub(r"\{\w+\}", "{}", route)


class Spec:
    def __init__(self, path: Path) -> None:
        self.document = with_nulls(json.loads(path.read_text(encoding="utf-8")))
        self.schemas: Json = self.document["components"]["schemas"]
        self.operations: dict[str, Json] = {
            without_names(f"{method.upper()} {route}"): operation
            for route, operations in self.document["paths"].items()
            for method, operation in operations.items()
        }

    def resolve(self, node: Json) -> Json:
        while "$ref" in node:
            _, _, section, name = node["$ref"].split("/")
            node = self.document["components"][section][name]
        return node

    def body_schema(self, holder: Json) -> Json | None:
        content = self.resolve(holder).get("content", {})
        schema: Json | None = content.get("application/json", {}).get("schema")
        return schema

    def problems(self, schema: Json, value: object) -> Iterator[str]:
        validator = Draft4Validator({"allOf": [schema], "components": self.document["components"]})
        for error in validator.iter_errors(value):
            yield f"{error.json_path}: {error.message[:200]}"
        yield from self._unnamed([schema], value, "$")

    def _branches(self, schema: Json) -> Iterator[Json]:
        yield (schema := self.resolve(schema))
        for part in (*schema.get("allOf", ()), *schema.get("anyOf", ()), *schema.get("oneOf", ())):
            yield from self._branches(part)

    def _unnamed(self, schemas: Sequence[Json], value: object, at: str) -> Iterator[str]:
        branches = [branch for schema in schemas for branch in self._branches(schema)]
        if isinstance(value, list):
            for item in value:
                yield from self._unnamed([b["items"] for b in branches if "items" in b], item, at)
        elif isinstance(value, dict) and (known := [b.get("properties", {}) for b in branches]):
            for name, inner in value.items() if any(known) else ():
                if own := [properties[name] for properties in known if name in properties]:
                    yield from self._unnamed(own, inner, f"{at}.{name}")
                else:
                    yield f"{at}.{name} is not in the spec"


class Specs:
    def __init__(self, paths: Sequence[Path]) -> None:
        self._specs = [Spec(path) for path in paths]

    def knows(self, route: str) -> bool:
        return any(without_names(route) in spec.operations for spec in self._specs)

    def problems(self, request: Request, reply: Reply | None) -> Iterator[str]:
        spec = next(spec for spec in self._specs if without_names(request.route) in spec.operations)
        operation = spec.operations[without_names(request.route)]
        yield from (f"request {found}" for found in _of_request(spec, operation, request))
        if reply:
            yield from (f"{reply.status} {found}" for found in _of_reply(spec, operation, reply))

    def evidence_problems(self, request: Request) -> Iterator[str]:
        """Validate the JSON of an upload, which PayPal describes apart from its operation."""
        if request.route.endswith("/provide-evidence"):
            for evidence in json.loads(request.parts()["input"].content)["evidences"]:
                yield from self._named("evidence", evidence, beside="dispute")

    def event_problems(self, event: Json) -> Iterator[str]:
        if kind := event.get("resource_type"):
            yield from self._named("event", event, beside="webhook")
            beside = "dispute" if kind == "dispute" else "refund_request"
            name = _PAYPAL_RESOURCES.get(kind) or str(kind)
            yield from self._named(name, event["resource"], beside=beside)
            return
        ((kind, subject),) = event["data"]["object"].items()
        name = f"{event['type'].title().replace('.', '')}Event"
        if kind == "dispute":  # the schema calls it "object", and the schema's example "dispute"
            event = event | {"data": event["data"] | {"object": {"object": subject}}}
        if any(name in spec.schemas for spec in self._specs):
            yield from self._named(name, event, beside=name)
        else:
            yield from self._named(kind.title(), subject, beside=kind.title())

    def _named(self, name: str, value: object, *, beside: str) -> Iterator[str]:
        """Validate against a named schema. PayPal's files share names, so `beside` picks one."""
        spec = next(spec for spec in self._specs if {name, beside} <= spec.schemas.keys())
        yield from (f"{name} {found}" for found in spec.problems(named(name), value))


def _of_request(spec: Spec, operation: Json, request: Request) -> Iterator[str]:
    declared = [spec.resolve(parameter) for parameter in operation.get("parameters", ())]
    by_name = {(p["in"], p["name"].lower()): p for p in declared}
    headers = {k: v for k, v in request.headers.items() if k.startswith(("paypal", "prefer"))}
    path = dict(zip((p["name"] for p in declared if p["in"] == "path"), request.ids, strict=True))
    for place, given in (("path", path), ("query", request.query), ("header", headers)):
        for name, text in given.items():
            if (parameter := by_name.pop((place, name), None)) is None:
                yield f"{place} {name} is not in the spec"
                continue
            whole = spec.resolve(parameter["schema"]).get("type") == "integer"
            found = spec.problems(parameter["schema"], int(text) if whole else text)
            yield from (f"{name} {problem}" for problem in found)
    yield from (f"lacks {name}" for (_, name), p in by_name.items() if p.get("required"))
    if schema := spec.body_schema(operation.get("requestBody", {})):
        yield from spec.problems(schema, request.json())
    elif "requestBody" not in operation and request.json():
        yield "has a body, which the spec does not"


def _of_reply(spec: Spec, operation: Json, reply: Reply) -> Iterator[str]:
    """Validate a reply. Square's errors are within its 200, and PayPal's 200 is as its 201."""
    responses = operation["responses"]
    if reply.status == 429 and "default" in responses:  # PayPal has it in its guides alone
        return
    fallbacks = ["201"] if reply.status == 200 else ["default", "200"] * (reply.status >= 400)
    status = next((s for s in (str(reply.status), *fallbacks) if s in responses), None)
    if status is None:
        yield "is not a status of this operation"
    elif schema := spec.body_schema(responses[status]):
        yield from spec.problems(schema, json.loads(reply.body))
