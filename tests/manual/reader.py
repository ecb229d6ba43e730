"""Types the manual's commands into a shell, with simulators for the outside world."""

import json
import os
import re
import signal
import subprocess
import sys
from contextlib import ExitStack, suppress

from sandbox.kinds import ALL_SANDBOXES
from sandbox.own_system import OwnSystemSandbox
from sandbox.slack import SlackSandbox
from tests.harness.stack import PASSWORD, Stack, free_port, wait_until
from tests.manual.pages import ROOT
from tests.receiver import Receiver

SANDBOXES = ALL_SANDBOXES | {"slack": SlackSandbox, "http": OwnSystemSandbox}
SERVERS = {"serve": 8000, "demo": 8000, "sandbox": 8001}
"""The commands that take a terminal of their own, and the port of each unless it is given one."""


class Reader(ExitStack):
    """Follows pages, typing what `instead` has in place of their words until `turn_page`."""

    def __init__(self, program):
        super().__init__()
        self.stack = Stack({"REFUNDDESK_PRIVATE_NETWORKS": "127.0.0.1"}, program=program)
        self.stack.settings["REFUNDDESK_URL"] = self.stack.url
        del self.stack.settings["REFUNDDESK_SWEEP_SECONDS"]

    def __enter__(self):
        self.enter_context(self.stack)
        self.home, self.receiver = self.stack.home, self.enter_context(Receiver())
        self.sandboxes, self.variables = {}, {}
        (self.home / ".curlrc").write_text("fail-with-body\nsilent\nshow-error\nnoproxy = *\n")
        (self.home / "examples").symlink_to(ROOT / "examples")
        self.turn_page()
        return self

    def turn_page(self):
        self._exports = []
        self.instead = {"http://127.0.0.1:8000": self.stack.url}

    def sandbox(self, kind):
        if kind not in self.sandboxes:
            self.sandboxes[kind] = self.enter_context(SANDBOXES[kind]())
        return self.sandboxes[kind]

    def type(self, written):
        """Run a command, and return what it printed once it has ended well or is ready."""
        command = self._on_this_machine(written)
        if server := re.match(rf"refunddesk ({'|'.join(SERVERS)})\b", command):
            return self._serve(command, server[1])
        if command.endswith(" --exam"):
            return self._sit_exam(command)
        if command.startswith("refunddesk add_user"):
            command += " --password-stdin"  # there is no terminal to ask on
        printed = self._run(command)
        if command.startswith("export "):
            self._exports.append(command)
            self._run(f"'{sys.executable}' -c 'import config.settings'")
        return printed

    def _on_this_machine(self, command):
        """Point a command at the simulators. Fail if it could still reach any other machine."""
        if connect := re.match(r"echo '(\{.*\})'\s*\| refunddesk connect (\w+)", command, re.S):
            ours = self.sandbox(connect[2]).settings
            given = {name: ours.get(name, value) for name, value in json.loads(connect[1]).items()}
            given["base_url"] = ours["base_url"]
            command = command.replace(connect[1], json.dumps(given))
        words = "|".join(map(re.escape, self.instead))
        command = re.sub(words, lambda found: self.instead[found[0]], command)

        ours = [*self.instead.values(), *(each.url for each in self.sandboxes.values())]
        addresses = re.findall(r"://(?:[^\s/]*@)?([^\s/'\"]+)", command)
        for address in addresses:
            assert address in re.findall(r"127\.0\.0\.1:\d+", " ".join(ours)), (
                "It has no simulator."
            )
        assert addresses or "refunddesk connect" not in command, "It has no base_url."
        return command

    def _serve(self, command, name):
        written = re.search(r"--port (\d+)", command)
        port = self.stack.port if name == "serve" else free_port()
        address = f"http://127.0.0.1:{port}"
        self.instead[f"http://127.0.0.1:{written[1] if written else SERVERS[name]}"] = address
        log = self.home / f"{port}.log" if name != "serve" else self.stack.log
        unset = "-u REFUNDDESK_URL " if name == "demo" else ""  # it has an address of its own
        command = f"{unset}{command} --port {port}"
        self.server = self._start(command, lambda: address in log.read_text(), log)
        return log.read_text()

    def _sit_exam(self, command):
        log = self.home / "exam.log"
        exam = self._start(command, lambda: "rdk_" in log.read_text(), log)
        key = re.search(r"rdk_\w+", log.read_text())[0]
        self._run(f"'{sys.executable}' examples/exam_agent.py {self.stack.url} {key}")
        assert exam.wait(90) == 0, log.read_text()
        return log.read_text()

    def _run(self, command):
        shell = self._shell("\n".join([*self._exports, command]), subprocess.PIPE)
        printed = shell.communicate(PASSWORD, timeout=120)[0]
        assert shell.returncode == 0, printed
        return printed

    def _start(self, command, ready, log=None):
        log = log or self.stack.log
        with log.open("a") as output:
            shell = self._shell(f"exec env {command} </dev/null", output)
        wait_until(lambda: shell.poll() is not None or ready(), f"{command} to be ready")
        assert shell.poll() is None, log.read_text()
        return shell

    def _shell(self, script, output):
        path = f"{self.stack.program.parent}{os.pathsep}{os.environ['PATH']}"
        own = {"PATH": path, "CURL_HOME": str(self.home), "NO_PROXY": "127.0.0.1"}
        shell = subprocess.Popen(
            ["bash", "-euo", "pipefail", "-c", script],
            cwd=self.home,
            env=self.stack.environment | own | self.variables,
            stdin=subprocess.PIPE,
            stdout=output,
            stderr=subprocess.STDOUT,
            text=True,
            process_group=0,
        )
        self.callback(_end, shell)
        return shell


def _end(shell):
    """Kill a shell and all that it started, unless it was waited for: its id may be reused."""
    with shell, suppress(ProcessLookupError):
        if shell.returncode is None:
            os.killpg(shell.pid, signal.SIGKILL)
