import pytest

from refunddesk.admin.merchants import add_merchant
from refunddesk.verification import verify
from tests.books import Books
from tests.model_factories import ConnectionFactory


@pytest.fixture
def books(db, clock):
    """With no gateway behind its connection, and no cases behind its entries."""
    merchant = add_merchant("default")
    ConnectionFactory(merchant=merchant, name="stripe")
    yield Books(merchant)
    assert [found for found in verify(merchant) if found.check != "booked_once"] == []
