"""A base for the shapes of replies."""

from typing import Any

from pydantic import BaseModel, model_validator


class NullsLeftOut(BaseModel):
    """For an API to which a null and a missing field are the same."""

    @model_validator(mode="before")
    @classmethod
    def _without_nulls(cls, data: Any) -> Any:
        return {k: v for k, v in data.items() if v is not None} if isinstance(data, dict) else data
