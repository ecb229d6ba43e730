from typing import Any

from django.contrib.postgres.indexes import BrinIndex
from django.db import models


class BlockRangeIndex(BrinIndex):
    """A BRIN index on PostgreSQL, which costs an insert almost nothing. On SQLite, a B-tree."""

    def create_sql(self, model: Any, schema_editor: Any, using: str = "", **kwargs: Any) -> Any:
        if schema_editor.connection.vendor == "postgresql":
            return super().create_sql(model, schema_editor, using, **kwargs)
        return models.Index.create_sql(self, model, schema_editor, using, **kwargs)
