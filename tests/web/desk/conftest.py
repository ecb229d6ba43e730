import pytest
from django.core.cache import cache

from tests.web.desk.visitor import Visitor


@pytest.fixture(autouse=True)
def _forget_login_attempts():
    yield
    cache.clear()


@pytest.fixture
def reviewer(shop):
    return Visitor(shop.reviewer)


@pytest.fixture
def finance(shop):
    return Visitor(shop.finance)
