"""The demo, followed exactly as it prints itself."""

import json
import re
import shlex
import shutil
import subprocess

import pytest

from benchmarks.stack import Caller


@pytest.mark.skipif(not shutil.which("curl"), reason="needs curl")
def test_the_printed_curl_and_login_work(stack):
    stack.start(command="demo")
    printed = stack.log.read_text()
    assert f"The demo is at {stack.url}/" in printed

    command = re.search(r"^curl .*?\n\n", printed, re.M | re.S)[0].replace("\\\n", "")
    curl = [*shlex.split(command), "--noproxy", "*", "--fail-with-body"]
    answer = subprocess.run(curl, capture_output=True, check=True, timeout=60)
    agent = Caller(stack.url, re.search(r"API key +(\S+)", printed)[1])
    asked = json.loads(answer.stdout)
    assert asked["verdict"] == "issued"
    agent.wait_for(asked, "verified")

    login = re.search(r"Login +(\S+) \(reviewer\)", printed)[1]
    reviewer = Caller(stack.url).sign_in(login, re.search(r"Password +(\S+)", printed)[1])
    held = agent.all("refunds/", state="proposed")[-1]  # the first held case, as it says
    assert f"/refunds/{held['id']}/" in reviewer.page("/").text
    reviewer.approve(held)
    agent.wait_for(held, "verified")

    assert stack.stop() == 0
    assert list(stack.home.iterdir()) == [stack.log]  # its temporary folder is in there too
