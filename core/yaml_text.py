"""Reading YAML that a person wrote, where a repeated key would otherwise win in silence.

Its size is checked before any value is built, since a few aliases can stand for billions.
"""

from collections.abc import Hashable
from itertools import chain
from typing import Any

import yaml
from yaml.composer import Composer

from core.errors import Invalid

MAX_CHARACTERS = 200_000
"""With every alias written out."""
MAX_DEPTH = 20


class _Bounded(Composer):
    def compose_document(self) -> yaml.Node | None:
        self._depth = 0
        root = super().compose_document()
        waiting, size = [root], 0
        while waiting:
            node = waiting.pop()
            if isinstance(node, yaml.MappingNode):
                waiting += chain.from_iterable(node.value)
            elif isinstance(node, yaml.SequenceNode):
                waiting += node.value
            size += len(node.value) if node else 0
            if size > MAX_CHARACTERS:
                raise Invalid(
                    f"Keep to {MAX_CHARACTERS:,} characters, with all that aliases repeat."
                )
        return root

    def compose_node(self, parent: yaml.Node | None, index: yaml.Node | int | None) -> yaml.Node:
        self._depth += 1
        if self._depth > MAX_DEPTH:
            raise Invalid(f"Nest {MAX_DEPTH} levels deep at most.")
        node = super().compose_node(parent, index)
        self._depth -= 1
        return node


class TextLoader(_Bounded, yaml.BaseLoader):
    """It makes only text, lists and mappings, whatever tags there are."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Hashable, Any]:
        _refuse_repeats(node)
        return super().construct_mapping(node, deep)


class ValueLoader(_Bounded, yaml.SafeLoader):
    """It also makes numbers, booleans and nulls."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Hashable, Any]:
        _refuse_repeats(node)
        return super().construct_mapping(node, deep)


def _refuse_repeats(node: yaml.Node) -> None:
    lines: dict[str, int] = {}
    for key, _ in node.value if isinstance(node, yaml.MappingNode) else ():
        if isinstance(key, yaml.ScalarNode):
            line = key.start_mark.line + 1
            if key.value in lines:
                raise Invalid(f"Line {line}: A key is repeated from line {lines[key.value]}.")
            lines[key.value] = line
