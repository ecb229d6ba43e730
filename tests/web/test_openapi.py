"""The OpenAPI schema, as a strict client generator reads it."""

from functools import reduce

import yaml


def references_in(node):
    if isinstance(node, dict):
        if "$ref" in node:
            yield node["$ref"]
        node = list(node.values())
    if isinstance(node, list):
        for part in node:
            yield from references_in(part)


def test_every_reference_resolves(client, db):
    schema = yaml.safe_load(client.get("/api/schema/").content)

    def target(reference):
        start, *steps = reference.split("/")
        return start == "#" and reduce(lambda node, uow: node.get(uow, {}), steps, schema)

    references = set(references_in(schema))
    assert "#/components/schemas/Case" in references
    assert [reference for reference in sorted(references) if not target(reference)] == []
    filters = {p["name"]: p for p in schema["paths"]["/api/v1/refunds/"]["get"]["parameters"]}
    assert sorted(filters["verdict"]["schema"]["enum"]) == ["held", "issued", "refused"]
