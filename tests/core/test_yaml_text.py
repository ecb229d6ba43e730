import pytest

from core.errors import Invalid
from core.yaml_text import TextLoader, ValueLoader
from tests.harness import expanding


@pytest.mark.parametrize("loader", [TextLoader, ValueLoader])
def test_aliases_work_until_they_stand_for_too_much(loader):
    assert loader(expanding.aliases(1)).get_single_data()["a1"] == [{"key": "value"}] * 10
    for text in (expanding.aliases(9), expanding.aliases(9, merged=True), "&self [*self]"):
        with pytest.raises(Invalid, match="aliases repeat"):
            loader(text).get_single_data()
    with pytest.raises(Invalid, match="20 levels"):
        loader("[" * 21 + "]" * 21).get_single_data()
