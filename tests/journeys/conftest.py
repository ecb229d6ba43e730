import os
from urllib.parse import urlsplit

import pytest
import redis

from tests.harness.stack import Stack
from tests.journeys.browser import chromium

LEASE_SECONDS = 900


@pytest.fixture
def window(committing_shop, live_server):
    with chromium(live_server.url) as open_window:
        yield open_window


@pytest.fixture
def production_stack(empty_database, own_redis, program):
    with Stack(
        {"DATABASE_URL": empty_database, "REDIS_URL": own_redis}, program=program
    ) as production:
        yield production


@pytest.fixture(
    params=[
        "stack",
        pytest.param("production_stack", marks=[pytest.mark.postgres, pytest.mark.redis]),
    ],
    ids=["embedded", "production"],
)
def either_stack(request):
    return request.getfixturevalue(request.param)


@pytest.fixture
def own_redis():
    """Claim a Redis database that is empty and that no other test has claimed."""
    server = urlsplit(os.environ["TEST_REDIS_URL"])
    for number in range(15, 0, -1):
        url = server._replace(path=f"/{number}").geturl()
        with redis.Redis.from_url(url) as client:
            if client.dbsize() == 0 and client.set("journey", 1, nx=True, ex=LEASE_SECONDS):
                yield url
                client.delete(*client.keys())
                return
    pytest.fail("Redis has no empty database from 1 to 15.")
