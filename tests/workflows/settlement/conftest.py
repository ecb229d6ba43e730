import pytest

from core.models import Connection
from refunddesk.admin.merchants import add_merchant
from refunddesk.verification import verify
from tests.books import Books


@pytest.fixture
def books(db, clock):
    """With no gateway behind its connection, and no cases behind its entries."""
    merchant = add_merchant("default")
    Connection.all_merchants.create(merchant=merchant, name="stripe", kind="stripe", account="a")
    yield Books(merchant)
    assert [found for found in verify(merchant) if found.check != "booked_once"] == []
