"""A report as indented text, with the same names and order as its JSON."""

from typing import Any

import yaml
from pydantic import BaseModel


def outline(report: BaseModel, *, without: set[str]) -> str:
    def pruned(value: Any) -> Any:
        if isinstance(value, dict):
            return {name: pruned(each) for name, each in value.items() if name not in without}
        return [*map(pruned, value)] if isinstance(value, list) else value

    return yaml.safe_dump(
        pruned(report.model_dump(mode="json")), sort_keys=False, allow_unicode=True
    )
