import pytest

from refunddesk.verification import verify


@pytest.fixture
def shop(committing_shop):
    """However a race ends, the records must be in order afterwards."""
    committing_shop.always_sweeps = True
    yield committing_shop
    assert verify(committing_shop.merchant) == []
