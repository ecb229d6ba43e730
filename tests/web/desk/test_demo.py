"""The demo's sample shop, and the command that serves it."""

import os
import re
import shlex
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest
import requests
from django.core.management import CommandError, call_command

from config.demo.cases import add_samples
from config.demo.shop import open_shop
from refunds.models import Case
from tests.web.desk.visitor import Visitor
from workflows.follow_ups import still_open
from workflows.merchants import add_merchant, operator


def test_the_samples_can_be_read_and_the_reviewer_approves_the_first_alone(db, sandbox):
    merchant = add_merchant("default")
    shop = open_shop(sandbox, by=operator(merchant))
    add_samples(shop)
    cases, follow_ups = Case.of(merchant).order_by("pk"), still_open(merchant)
    assert Counter(case.state for case in cases) == {
        **{"proposed": 5, "waiting": 1, "submitted": 1},
        **{"verified": 3, "refused": 1, "failed": 1},
    }
    assert {f.kind for f in follow_ups} == {"outside_refund", "dispute", "refund_failed"}

    login = Visitor().open("/")
    queue = login.press("Sign in", login="reviewer@example.com", password=shop.password)
    paths = [f"/refunds/{c.pk}/" for c in cases] + [f"/follow-ups/{f.pk}/" for f in follow_ups]
    assert {queue.visitor.open(path).status for path in paths} == {200}
    first = next(href for _, href in queue.links if href.startswith("/refunds/"))
    queue.visitor.open(first).press("Approve")
    shop.work()
    assert "The case is verified" in queue.visitor.open(first).text


def test_the_demo_refuses_a_real_home():
    with pytest.raises(CommandError, match="a home of its own"):
        call_command("demo")


def test_the_printed_request_works_and_the_real_home_is_left_alone(tmp_path):
    command = [sys.executable, Path(__file__).parents[3] / "manage.py", "demo", "--port", "0"]
    env = os.environ | {"REFUNDDESK_HOME": str(tmp_path)}
    with subprocess.Popen(command, env=env, stdout=subprocess.PIPE, text=True) as demo:
        try:
            printed = ""
            for line in demo.stdout:
                printed += line
                if line.startswith("Ctrl-C"):
                    break
            curl = re.search(r"^curl .*?\n\n", printed, re.DOTALL | re.MULTILINE)[0]
            _, url, *options = shlex.split(curl.replace("\\\n", ""))
            headers = dict(header.split(": ") for header in options[1:-2:2])
            reply = requests.post(url, data=options[-1], headers=headers, timeout=60)
        finally:
            demo.terminate()
    assert (reply.status_code, reply.json()["verdict"]) == (201, "issued")
    assert list(tmp_path.iterdir()) == []
