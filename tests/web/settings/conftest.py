import pytest

from tests.web.desk.visitor import Visitor


@pytest.fixture
def admin(shop):
    return Visitor(shop.add_person("admin"))
