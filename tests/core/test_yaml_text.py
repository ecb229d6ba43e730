import pytest

from core.errors import Invalid
from core.yaml_text import BooleanYamlLoader, YamlLoader
from tests.harness import expansion


@pytest.mark.parametrize("loader", [YamlLoader, BooleanYamlLoader])
def test_aliases_work_until_they_stand_for_too_much(loader):
    assert loader(expansion.aliases(1)).load()["a1"] == [{"key": "value"}] * 10
    for text in (expansion.aliases(9), expansion.aliases(9, merged=True)):
        with pytest.raises(Invalid, match="aliases repeat"):
            loader(text).load()
    with pytest.raises(Invalid, match="Define &self in full"):
        loader("&self [*self]").load()
    with pytest.raises(Invalid, match="20 levels"):
        loader("[" * 21 + "]" * 21).load()


def test_scalars_stay_text_unless_booleans_are_asked_for():
    text = "[No, 'no', true, null, 010, !!str on, {&key a: *key}]"
    assert YamlLoader(text).load() == ["No", "no", "true", "null", "010", "on", {"a": "a"}]
    assert BooleanYamlLoader(text).load() == [False, "no", True, None, "010", "on", {"a": "a"}]
