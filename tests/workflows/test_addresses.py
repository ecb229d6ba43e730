"""One address rule for every connector. Only listeners that a test starts are ever named."""

import os

import pytest

from connectors.connector import Connector, Unreachable
from connectors.http import transport
from connectors.kinds import CONNECTORS
from core.errors import Invalid
from core.network import AddressPolicy
from refunddesk.admin import manage_connections
from refunddesk.cli import ports
from refunddesk.connection_setup.connect import connect
from sandbox.kinds import ALL_SANDBOXES
from sandbox.own_system import OwnSystemSandbox
from tests.receiver import Receiver
from workflows import address_policy, connections

PUBLIC = "https://refunds.example.com"


@pytest.fixture
def admin(shop):
    return shop.add_person("admin").actor


def restart():
    connections._built.clear()


def test_an_admin_of_a_public_server_reaches_its_loopback_by_no_connector(admin, settings):
    for kind, start in ALL_SANDBOXES.items():
        settings.PUBLIC_URL = PUBLIC
        with start() as server:
            for host in ("127.0.0.1", "localhost"):
                values = server.settings | {"base_url": server.url.replace("127.0.0.1", host)}
                with pytest.raises(Invalid, match="REFUNDDESK_PRIVATE_NETWORKS"):
                    connect(kind, values, name=f"{kind}-2", by=admin)
            assert server.request_counts() == {}, kind


def test_a_sandbox_that_an_admin_named_is_left_alone_once_the_server_is_public(admin, settings):
    with ALL_SANDBOXES["stripe"]() as server:
        stored = connect("stripe", server.settings, name="second", by=admin)
        calls = server.request_counts()
        settings.PUBLIC_URL = PUBLIC
        restart()
        with pytest.raises(Unreachable, match="private address"):
            connections.connector_of(stored, Connector).check()
        assert server.request_counts() == calls


def test_an_admin_may_change_an_operators_connection_but_not_its_address(shop, admin, settings):
    settings.PUBLIC_URL = PUBLIC
    values = shop.sandbox.settings | {"requests_per_second": 7}
    assert connect("stripe", values, name="stripe", by=admin).by_operator
    with Receiver() as other, pytest.raises(Invalid, match="private address"):
        connect("stripe", values | {"base_url": other.url}, name="stripe", by=admin)


def test_a_command_that_passes_on_an_admins_settings_does_not_vouch_for_them(shop, admin):
    with ALL_SANDBOXES["stripe"]() as server:
        stored = connect("stripe", server.settings, name="second", by=admin)
        manage_connections.register_webhook(stored, by=shop.operator)
    stored.refresh_from_db()
    assert not stored.by_operator


def test_a_proxy_in_front_or_a_wider_listener_makes_a_server_public(settings, monkeypatch):
    monkeypatch.setattr(os, "environ", {"REFUNDDESK_URL": settings.PUBLIC_URL})
    settings.EXPOSED = False
    ports.listen("127.0.0.1", 0).close()
    assert address_policy.serves_only_loopback()
    settings.ALLAUTH_TRUSTED_PROXY_COUNT = 1
    assert not address_policy.serves_only_loopback()

    settings.ALLAUTH_TRUSTED_PROXY_COUNT = 0
    ports.listen("0.0.0.0", 0).close()
    assert not address_policy.serves_only_loopback()
    assert os.environ["REFUNDDESK_EXPOSED"] == "1"  # for the web processes


def test_the_rule_holds_through_a_proxy():
    with Receiver() as proxy, Receiver() as target, transport.bind_reach(AddressPolicy()):
        session = transport.open_session(local=True)
        with pytest.raises(transport.NotCalled, match="private address"):
            session.post(target.url, data="x", proxies={"http": proxy.url}, timeout=5)
        assert proxy.posts == target.posts == []


def stripe_at(sandbox):
    return CONNECTORS["stripe"](sandbox.settings, timeout_seconds=10, pace=lambda rate: None)


def test_a_netrc_file_does_not_replace_stripes_key(sandbox, tmp_path, monkeypatch):
    (tmp_path / "netrc").write_text("default login someone password else\n")
    monkeypatch.setattr(os, "environ", {"NETRC": str(tmp_path / "netrc")})
    monkeypatch.setattr("connectors.stripe.client.is_loopback", lambda url: False)
    assert not stripe_at(sandbox).check().live


def test_stripes_replies_have_the_size_limit_of_the_others(sandbox, monkeypatch):
    monkeypatch.setattr(transport, "MAX_REPLY_BYTES", 10)
    with pytest.raises(Unreachable):
        stripe_at(sandbox).check()


def test_the_token_of_an_own_system_may_come_from_another_host(shop):
    with OwnSystemSandbox() as system, Receiver() as provider:
        grant = f'{{"access_token": "{system.secret}"}}'
        reply = f"HTTP/1.0 200 OK\r\nContent-Length: {len(grant)}\r\n\r\n{grant}".encode()
        provider.script = [lambda out: out.write(reply)]
        auth = f"{{token_url: '{provider.url}/t/token?p=1', client_id: desk, audience: erp}}"
        declaration = f"auth: {auth}\ncheck: {{path: /rest/ping}}\n"
        declaration += "report_refund: {path: '/rest/refunds/{{ key }}'}"
        values = system.settings | {"declaration": declaration}

        connect("http", values, name="erp", by=shop.operator)

        assert [(post.path, post.body) for post in provider.posts] == [
            ("/t/token?p=1", b"grant_type=client_credentials&audience=erp")
        ]
        assert system.request_counts() == {"GET /rest/ping": 1}

        moved = values | {"declaration": declaration.replace("/t/", "/other/")}
        with pytest.raises(Invalid, match="private address"):
            connect("http", moved, name="erp", by=shop.add_person("admin").actor)
        assert len(provider.posts) == 1
