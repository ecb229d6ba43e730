import pytest

from sandbox.help_desks import HELP_DESKS
from tests.help_desk import Desk

at_every_desk = pytest.mark.parametrize("desk_kind", HELP_DESKS)


@pytest.fixture
def desk_kind():
    return "zendesk"


@pytest.fixture
def desk(shop, desk_kind):
    with HELP_DESKS[desk_kind]() as sandbox:
        yield Desk(shop, sandbox)


@pytest.fixture
def order(shop):
    """Two mugs at 50.00 USD."""
    return shop.sell(reference="1001")
