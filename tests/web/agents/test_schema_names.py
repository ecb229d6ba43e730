from collections import defaultdict

from drf_spectacular.contrib.pydantic import PydanticExtension
from drf_spectacular.generators import SchemaGenerator


def test_no_two_schemas_share_a_name_in_the_openapi_schema(monkeypatch):
    """The generator would silently describe both as one of them."""
    fields = defaultdict(set)
    describe = PydanticExtension.map_serializer

    def noting(self, auto_schema, direction):
        whole = self.target.model_json_schema()
        for name, part in {self.target.__name__: whole, **whole.get("$defs", {})}.items():
            fields[name].add(tuple(part.get("properties") or part.get("enum", ())))
        return describe(self, auto_schema, direction)

    monkeypatch.setattr(PydanticExtension, "map_serializer", noting)
    SchemaGenerator().get_schema(public=True)

    assert "Case" in fields
    assert {name: variants for name, variants in fields.items() if len(variants) > 1} == {}
