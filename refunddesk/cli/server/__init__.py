"""Holds the web server: an event loop talks to callers, and threads run whole requests."""

GRACE_SECONDS = 10
"""How long the requests under way may take to finish, once the server is told to stop."""
EMBEDDED = "refunddesk.cli.server.worker.EmbeddedWorker"
COMMAND = (
    *("gunicorn", "config.asgi", "--worker-class=refunddesk.cli.server.worker.Worker"),
    *("--asgi-lifespan=off", "--log-level=warning", "--no-control-socket"),
    f"--graceful-timeout={GRACE_SECONDS}",
    "--keep-alive=75",  # longer than a proxy's usual 60 seconds, so the proxy closes first
)
