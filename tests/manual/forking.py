"""A `refunddesk` that starts at once: one process imports everything, and forks for each command.

    python -m tests.manual.forking

It writes the program to `bin/refunddesk`. A command gets the caller's arguments and standard
streams, but this process's settings and working directory. `demo` has settings of its own, so it
starts in the usual way.
"""

import gc
import json
import os
import signal
import socket
import sys
import traceback
from pathlib import Path

import django
from django.core.management import get_commands, load_command_class

from config import cli

SOCKET = "bin/socket"  # relative, since a socket's path must be short
PROGRAM = f"""#!{sys.executable} -IS
import json, os, socket, sys

if sys.argv[1] == "demo":
    os.execv({str(Path(sys.executable).with_name("refunddesk"))!r}, sys.argv)
with socket.socket(socket.AF_UNIX) as server:
    server.connect({SOCKET!r})
    socket.send_fds(server, [json.dumps(sys.argv).encode()], [0, 1, 2])
    sys.exit(server.recv(1)[0])
"""


def serve():
    os.environ["DJANGO_SETTINGS_MODULE"] = "config.settings"
    django.setup()
    for name, app in get_commands().items():
        if app == "config":
            load_command_class(app, name)
    gc.freeze()
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)  # nobody waits for the forks

    draft = Path("bin/draft")
    draft.parent.mkdir()
    with socket.create_server(SOCKET, family=socket.AF_UNIX) as listener:
        draft.write_text(PROGRAM)
        draft.chmod(0o700)
        draft.rename("bin/refunddesk")
        while True:
            with listener.accept()[0] as caller:
                if os.fork() == 0:
                    try:
                        caller.send(bytes([_run_for(caller)]))
                    finally:
                        os._exit(0)


def _run_for(caller):
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    arguments, streams, *_ = socket.recv_fds(caller, 65_536, 3)
    for number, stream in enumerate(streams):
        os.dup2(stream, number)
    sys.stdin, sys.stdout = os.fdopen(0), os.fdopen(1, "w")  # they may be of another kind now
    sys.argv = json.loads(arguments)
    try:
        cli.main()
    except SystemExit as stop:
        return int(bool(stop.code))
    except Exception:
        traceback.print_exc()
        return 1
    finally:
        sys.stdout.flush()
    return 0


if __name__ == "__main__":
    serve()
