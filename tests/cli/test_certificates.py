"""Redis and the connectors speak TLS only to a server whose certificate is good for its name."""

import socket
import ssl
import threading
from contextlib import suppress

import pytest
import requests
from kombu import Connection
from limits import parse
from redis import RedisError

from config.redis_url import verifying
from connectors.http.transport import open_session
from core import rates
from refunddesk.operations import doctor
from tests.mail_server import write_certificate
from tests.receiver import Receiver


@pytest.fixture
def certificate(tmp_path):
    return str(write_certificate(tmp_path / "server.pem"))


@pytest.fixture
def tls(certificate):
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate)
    return context


@pytest.fixture
def listener(tls):
    """Its port, and what callers said once they had accepted its certificate."""
    heard = []

    def serve():
        with suppress(OSError):
            while True:
                plain, _ = server.accept()
                with plain, suppress(OSError), tls.wrap_socket(plain, server_side=True) as secure:
                    heard.extend(filter(None, [secure.recv(100)]))

    with socket.create_server(("127.0.0.1", 0)) as server:
        threading.Thread(target=serve, daemon=True).start()
        yield server.getsockname()[1], heard
        with suppress(OSError):
            server.shutdown(socket.SHUT_RDWR)


@pytest.mark.parametrize(
    ("host", "query", "trusted"),
    [
        ("127.0.0.1", "", False),
        ("localhost", "?ssl_ca_certs={}", False),
        ("127.0.0.1", "?ssl_ca_certs={}&ssl_cert_reqs=CERT_REQUIRED", True),
    ],
)
def test_redis_hears_nothing_unless_it_is_trusted(
    db, settings, listener, certificate, host, query, trusted
):
    port, heard = listener
    settings.REDIS_URL = verifying(f"rediss://{host}:{port}/0{query.format(certificate)}")

    def celery():
        with Connection(settings.REDIS_URL) as broker, pytest.raises(RedisError):
            broker.channel()

    def check():
        assert ("cannot trust" in next(doctor.check_worker()).text) != trusted

    for caller in (celery, lambda: rates.seconds_to_wait(parse("1/second"), "key"), check):
        heard.clear()
        caller()
        assert bool(heard) == trusted


def test_a_connectors_session_checks_the_certificate_against_the_name(tls, certificate):
    with Receiver(tls) as server, open_session(local=True) as session:
        for host, verify in [("127.0.0.1", True), ("localhost", certificate)]:
            with pytest.raises(requests.exceptions.SSLError):
                session.post(f"https://{host}:{server.server_port}/", "x", verify=verify)
        address = f"https://127.0.0.1:{server.server_port}/"
        assert session.post(address, "x", verify=certificate).status_code == 200
        assert len(server.posts) == 1
