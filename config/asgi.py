"""Wraps the WSGI application in the event loop that `serve` gives its web processes."""

import gc

from django.conf import settings

from config import wsgi
from refunddesk.cli.server.application import Application

settings.CALLERS_WAITING = True
application = Application(wsgi.application)
gc.freeze()  # what was imported stays, so no collection need look at it again
gc.set_threshold(5_000, 2, 2)  # which makes it cheap to free what requests leave behind
