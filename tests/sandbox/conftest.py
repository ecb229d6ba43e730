import pytest
import requests

from sandbox.stripe import StripeSandbox
from tests.sandbox.clients import NOW, sdk_for


@pytest.fixture
def account():
    """A sandbox whose clock stands still until it is advanced."""
    with StripeSandbox(clock=lambda: NOW) as sandbox:
        yield sandbox


@pytest.fixture
def sdk(account):
    return sdk_for(account)


@pytest.fixture
def http():
    with requests.Session() as session:
        session.trust_env = False
        yield session
