"""Wraps the WSGI application in the event loop that `serve` gives its web processes."""

from django.conf import settings

from config import wsgi
from refunddesk.cli.server.application import Application

settings.CALLERS_WAITING = True
application = Application(wsgi.application)
