"""Move or rename a model in a migration, and leave its table as it is."""

from typing import Any

from django.db import migrations
from django.db.migrations.operations.base import Operation
from django.db.migrations.state import ModelState, ProjectState


def move_models(moves: dict[str, str]) -> migrations.SeparateDatabaseAndState:
    """Give models new labels, such as `{"old_app.Old": "new_app.New"}`, with no SQL.

    Foreign keys follow only between the models that move together.
    """
    return migrations.SeparateDatabaseAndState(state_operations=[_MoveModels(moves)])


class _MoveModels(Operation):
    def __init__(self, moves: dict[str, str]) -> None:
        self.moves = {old.lower(): new for old, new in moves.items()}

    def state_forwards(self, app_label: str, state: ProjectState) -> None:
        vars(state).pop("apps", None)  # or every model is rendered again for each that moves
        for old_label, new_label in self.moves.items():
            old_app, old_name = old_label.split(".")
            old = state.models[old_app, old_name]
            fields = [(name, self._repointed(field)) for name, field in old.fields.items()]
            options = {"db_table": f"{old_app}_{old_name}"} | old.options
            new_app, new_name = new_label.split(".")
            state.remove_model(old_app, old_name)
            state.add_model(ModelState(new_app, new_name, fields, options, old.bases, old.managers))

    def _repointed(self, field: Any) -> Any:
        _, _, args, kwargs = field.deconstruct()
        if kwargs.get("to") in self.moves:
            kwargs["to"] = self.moves[kwargs["to"]].lower()
        return type(field)(*args, **kwargs)
