"""Mail through a server that takes no password, such as Microsoft 365."""

import json
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread
from urllib.parse import parse_qsl

import pytest
from django.core.exceptions import ImproperlyConfigured

from config.mail_url import mail_settings
from core.errors import Unavailable
from refunddesk.mail import smtp
from refunddesk.operations.doctor import check_mail
from tests.mail_server import HOST, MailServer, write_certificate

MAILBOX = "refunds@example.com"


class TokenHandler(BaseHTTPRequestHandler):
    def do_POST(self):
        form = dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode()))
        self.server.asked.append(form)
        self.send_response(200 if form["client_secret"] == "s~cret" else 401)
        self.end_headers()
        self.wfile.write(json.dumps({"access_token": "token-1", "expires_in": 3599}).encode())

    def log_message(self, *arguments):
        pass


@pytest.fixture
def tokens():
    with HTTPServer((HOST, 0), TokenHandler) as server:
        server.asked = []
        Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def exchange(tmp_path, monkeypatch):
    certificate = write_certificate(tmp_path / "mail.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
    nobody, token = ("nobody", "has a password"), (MAILBOX, "token-1")
    with MailServer(login=nobody, certificate=certificate, token=token) as server:
        yield server


@pytest.fixture
def use(settings, exchange, tokens):
    def configure(secret, client):
        login = f"smtp+tls://refunds%40example.com:{secret}@{HOST}:{exchange.port}"
        token_url = f"http://{HOST}:{tokens.server_port}/token"
        exchange.use(settings, f"{login}?client_id={client}&token_url={token_url}")

    return configure


def test_mail_goes_with_a_token_that_is_fetched_once(use, exchange, tokens):
    use("s~cret", "app-1")

    smtp.send("One", "Text", ["c17@example.com"])
    smtp.send("Two", "Text", ["c17@example.com"])

    assert [message["Subject"] for message in exchange.to("c17@example.com")] == ["One", "Two"]
    assert tokens.asked == [
        {
            "grant_type": "client_credentials",
            "client_id": "app-1",
            "client_secret": "s~cret",
            "scope": "https://outlook.office365.com/.default",
        }
    ]
    assert [finding.level for finding in check_mail()] == ["ok"]


def test_a_refused_secret_or_token_is_an_outage_that_doctor_names(use, exchange, tokens):
    use("wrong", "app-2")
    assert "refused the login" in next(check_mail()).text

    use("s~cret", "app-2")
    exchange.token = (MAILBOX, "another")
    for _ in range(2):
        with pytest.raises(Unavailable, match="answered 535"):
            smtp.send("One", "Text", ["c17@example.com"])

    assert (exchange.received, len(tokens.asked)) == ([], 3)


def test_the_url_names_a_tenant_and_needs_tls():
    server = "refunds%40example.com:s~cret@smtp.office365.com:587"

    found = mail_settings(f"smtp+tls://{server}?tenant=t-1&client_id=c-1")

    assert found["EMAIL_TOKEN_URL"] == "https://login.microsoftonline.com/t-1/oauth2/v2.0/token"
    for url in (f"smtp://{server}?tenant=t-1&client_id=c-1", f"smtp+tls://{server}?tenant=t-1"):
        with pytest.raises(ImproperlyConfigured, match="For Microsoft 365") as refusal:
            mail_settings(url)
        assert "s~cret" not in str(refusal.value)


def test_doctor_warns_of_a_password_at_microsoft_365_before_it_calls(settings):
    settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
    settings.EMAIL_HOST = "smtp.office365.com"

    assert "switching passwords off" in next(check_mail()).text  # the rest, which calls, never runs
