"""A `refunddesk` that starts quickly: one process does the importing, and forks for each command.

    python -m tests.forking FOLDER [--own-settings]

It writes the program to FOLDER/refunddesk. A command gets the caller's arguments, standard streams,
environment and working directory. With `--own-settings` it has this process's settings, and starts
at once. Servers, and commands with another PYTHONPATH, start in the usual way.
"""

import gc
import importlib
import json
import os
import signal
import socket
import sys
import tempfile
import traceback
from pathlib import Path

import django
from django.core.management import get_commands, load_command_class

from refunddesk.cli import main

NEED_NO_SETTINGS = """
    celery.app.base connectors.kinds connectors.order_files.formats django.contrib.auth.hashers
    django.db.migrations.executor django.db.models django.forms django.http django.template
    environ kombu.transport.redis limits policies.assessing psycopg redis sandbox.kinds
"""
PROGRAM = """#!{python} -IS
import json, os, socket, sys

if sys.argv[1] in {servers!r} or os.environ.get("PYTHONPATH") not in {paths!r}:
    os.execv({usual!r}, sys.argv)
call = json.dumps([sys.argv, dict(os.environ), os.getcwd()]).encode()
os.chdir({folder!r})  # a socket's path must be short
with socket.socket(socket.AF_UNIX) as server:
    server.connect("socket")
    socket.send_fds(server, [b"."], [0, 1, 2])
    server.sendall(call + b"\\n")
    sys.exit(server.recv(1)[0])
"""


def serve(folder, *, own_settings):
    if own_settings:
        os.environ["DJANGO_SETTINGS_MODULE"] = "config.settings"
        django.setup()
        for name, app in get_commands().items():
            if app == "refunddesk.cli":
                load_command_class(app, name)
    for name in NEED_NO_SETTINGS.split():
        importlib.import_module(name)
    gc.freeze()
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)  # nobody waits for the forks

    program = PROGRAM.format(
        python=sys.executable,
        servers=["demo"] if own_settings else ["demo", "serve", "sandbox"],
        paths=[None, os.environ.get("PYTHONPATH")],
        usual=str(Path(sys.executable).with_name("refunddesk")),
        folder=str(folder),
    )
    folder.mkdir(exist_ok=True)
    os.chdir(folder)
    with socket.create_server("socket", family=socket.AF_UNIX) as listener:
        draft = Path("draft")
        draft.write_text(program)
        draft.chmod(0o700)
        draft.rename("refunddesk")
        while True:
            with listener.accept()[0] as caller:
                if os.fork() == 0:
                    try:
                        caller.send(bytes([_run_for(caller, own_settings)]))
                    finally:
                        os._exit(0)


def _run_for(caller, own_settings):
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    for number, stream in enumerate(socket.recv_fds(caller, 1, 3)[1]):
        os.dup2(stream, number)
    sys.stdin, sys.stdout = os.fdopen(0), os.fdopen(1, "w")  # they may be of another kind now
    sys.argv, environment, directory = json.loads(caller.makefile().readline())
    os.chdir(directory)
    if not own_settings:
        os.environ.clear()
        os.environ.update(environment)
        tempfile.tempdir = None
    try:
        main.main()
    except SystemExit as stop:
        if isinstance(stop.code, str):
            print(stop.code, file=sys.stderr)
        return stop.code if isinstance(stop.code, int) else int(bool(stop.code))
    except Exception:
        traceback.print_exc()
        return 1
    finally:
        sys.stdout.flush()
    return 0


if __name__ == "__main__":
    serve(Path(sys.argv[1]).resolve(), own_settings="--own-settings" in sys.argv)
