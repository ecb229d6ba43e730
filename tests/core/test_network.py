"""Addresses elsewhere are only classified here. Every call goes to a server of the test's own."""

import socket
import ssl
import time
from datetime import UTC, datetime, timedelta
from ipaddress import ip_address, ip_network

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from core import network
from core.errors import Invalid
from core.network import AddressPolicy, Unreachable, Url
from tests.receiver import Receiver

OPERATOR = AddressPolicy(by_operator=True)

KINDS = {
    "public": "93.184.216.34 2606:2800:220:1::1 ::ffff:93.184.216.34 64:ff9b::5db8:d822",
    "private": "127.0.0.1 127.8.8.8 10.1.2.3 172.31.0.1 192.168.1.1 100.64.0.1 ::1 fd12::1"
    " ::ffff:10.0.0.1 64:ff9b::7f00:1",
    "reserved": "0.0.0.0 169.254.0.7 ::ffff:169.254.0.7 192.0.0.9 198.18.0.1 203.0.113.5 224.0.0.1"
    " 255.255.255.255 :: ::7f00:1 fe80::1 fec0::1 ff02::1 2002:7f00:1:: 2001::1 fd00:ec2::1",
}


def post(url, reach=OPERATOR, seconds=10):
    options = {"headers": {}, "body": b"{}", "seconds": seconds, "max_bytes": 100}
    return network.call("POST", Url.parse(url), reach=reach, **options)


@pytest.fixture
def receiver():
    with Receiver() as server:
        yield server


@pytest.mark.parametrize("kind", KINDS)
def test_who_may_reach_each_kind_of_address(kind):
    for address in map(ip_address, KINDS[kind].split()):
        assert network.classify(address) == kind, address
        assert bool(AddressPolicy().objection(address, "https")) == (kind != "public")
        assert bool(OPERATOR.objection(address, "https")) == (kind == "reserved")
        assert AddressPolicy().objection(address, "http")


def test_the_setting_allows_only_its_own_networks():
    reach = AddressPolicy((ip_network("10.1.0.0/16"),))
    assert reach.check("http://10.1.2.3/hook").host == "10.1.2.3"
    for url in ("http://10.2.0.1/", "https://localhost/", "https://[::1]/"):
        with pytest.raises(Invalid, match="REFUNDDESK_PRIVATE_NETWORKS"):
            reach.check(url)


@pytest.mark.parametrize(
    ("url", "under"),
    [
        ("https://n8n.example.com/wait/17?signature=a/../b", True),
        ("HTTPS://N8N.example.com:443/wait", True),
        ("https://n8n.example.com/waiting/17", False),
        ("https://n8n.example.com/Wait/17", False),
        ("https://n8n.example.com/?/wait/", False),
        ("https://n8n.example.com.example.org/wait/17", False),
        ("https://n8n.example.com:8443/wait/17", False),
        ("http://n8n.example.com/wait/17", False),
    ],
)
def test_a_prefix_is_compared_part_by_part(url, under):
    for prefix in ("https://n8n.example.com/wait/", "https://n8n.example.com/wait"):
        assert Url.parse(url).lies_under(Url.parse(prefix)) == under


def test_an_address_that_could_be_read_two_ways_is_refused():
    endings = [
        *(
            "@example.org/",
            "\\@example.org/",
            ":0/",
            ":99999/",
            ":x/",
            "/a#b",
            "/a b",
            "/é",
            "..x/",
        ),
        *("/a/../b", "/a/%2e%2E/b", "/a/%252e%252e/b", "/a/..%2fb", "/a/..;/b", "/a\r\nHost: b"),
        "/" + "a" * 2000,
    ]
    others = ["", "example.com/a", "ftp://example.com/", "https:///a", "https://[::1/"]
    for url in [*(f"https://example.com{ending}" for ending in endings), *others]:
        with pytest.raises(Invalid):
            Url.parse(url)


def test_the_address_behind_a_name_is_what_is_judged(receiver):
    for host in ("localhost", "127.0.0.1", "2130706433", "127.1", "[::ffff:127.0.0.1]"):
        with pytest.raises(Unreachable, match="private address"):
            post(f"http://{host}:{receiver.server_port}/", AddressPolicy())
    assert receiver.posts == []

    allowed = AddressPolicy((ip_network("127.0.0.1"),))
    assert post(f"http://localhost:{receiver.server_port}/a?b=c", allowed).status == 200
    (arrived,) = receiver.posts
    assert arrived.path == "/a?b=c"
    assert arrived.headers["Host"] == f"localhost:{receiver.server_port}"


def test_a_name_is_looked_up_once_so_it_cannot_change_after_the_check(receiver, monkeypatch):
    asked, real = [], socket.getaddrinfo

    def resolver(host, *more, **options):
        asked.append(host)
        return real("127.0.0.1", *more, **options)

    monkeypatch.setattr(socket, "getaddrinfo", resolver)
    assert post(f"http://hooks.test:{receiver.server_port}/").status == 200
    assert asked == ["hooks.test", "127.0.0.1"]


def test_a_reply_is_not_followed_and_is_bounded_in_size_and_time(receiver):
    def drip(head):
        def answer(out):
            out.write(head)
            while True:
                out.write(b"x")
                time.sleep(0.05)

        return answer

    receiver.reply_headers = {"Location": f"{receiver.url}/elsewhere"}
    receiver.script = [
        307,
        lambda out: out.write(b"HTTP/1.1 200 OK\r\n\r\n" + b"x" * 100),
        lambda out: out.write(b"HTTP/1.1 200 OK\r\n\r\n" + b"x" * 10_000),
        lambda out: out.write(b"HTTP/1.1 200 OK\r\nContent-Length: 9\r\n\r\nx"),
        lambda out: out.write(b"220 mail\r\n"),
        drip(b"HTTP/1.1 "),
    ]
    assert post(receiver.url).status == 307
    replies = [post(receiver.url) for _ in range(3)]
    assert [(len(r.body), r.complete) for r in replies] == [(100, True), (100, False), (1, False)]
    with pytest.raises(Unreachable, match="no HTTP reply"):
        post(receiver.url)
    assert [each.path for each in receiver.posts] == ["/"] * 5
    with pytest.raises(Unreachable, match=r"within 0\.5 seconds") as caught:
        post(f"{receiver.url}/?token=secret", seconds=0.5)
    assert "secret" not in str(caught.value)


def test_a_certificate_must_be_trusted_and_for_the_name(tmp_path, monkeypatch):
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC)
    name = x509.Name.from_rfc4514_string("CN=localhost")
    day = timedelta(days=1)
    certificate = (
        x509.CertificateBuilder(name, name, key.public_key(), 1, now - day, now + day)
        .add_extension(x509.SubjectAlternativeName([x509.DNSName("localhost")]), critical=False)
        .sign(key, hashes.SHA256())
    )
    pem, path = serialization.Encoding.PEM, tmp_path / "server.pem"
    private = key.private_bytes(
        pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )
    path.write_bytes(certificate.public_bytes(pem) + private)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(path)

    with Receiver(tls) as server:
        with pytest.raises(Unreachable, match="cannot trust"):
            post(f"https://localhost:{server.server_port}/")
        monkeypatch.setattr(network, "_tls", lambda: ssl.create_default_context(cafile=path))
        with pytest.raises(Unreachable, match="cannot trust"):
            post(f"https://127.0.0.1:{server.server_port}/")
        assert post(f"https://localhost:{server.server_port}/").status == 200
        assert len(server.posts) == 1
