"""A real server, with more callers stuck than it has threads."""

import json

import requests

from tests.harness import scenario, stuck_callers
from tests.harness.stack import wait_until

CALLERS = 12
MEGABYTE = 2**20


def in_chunks(data):
    return (data[start : start + 50_000] for start in range(0, len(data), 50_000))


def web_processes(stack):
    """List gunicorn's workers, which alone have the same arguments as their parent."""
    running = stack.processes()
    children = [each for each in running if each.parent() in running]
    return [each for each in children if each.cmdline() == each.parent().cmdline()]


def test_the_desk_answers_whatever_its_callers_wait_for(stack, sandbox):
    trials = stuck_callers.open_trials(stack, sandbox, callers=CALLERS)

    trials.half_sent()  # each trial fails unless the desk, the API and the health checks answer

    locked = trials.long_write()
    assert locked.statuses == {503: CALLERS}
    refusal, _ = locked.answers[-1]
    assert (refusal.json()["code"], refusal.headers["Retry-After"]) == ("unavailable", "5")

    assert trials.hung_gateway().statuses == {201: CALLERS}
    assert trials.burst().statuses == {201: CALLERS}
    assert len(trials.agent.all("refunds/")) == 2 * CALLERS

    bodies_may_come_in_chunks(stack, sandbox, trials.agent)

    (stack.home / "secret_key").unlink()
    [first] = web_processes(stack)
    first.terminate()  # its successor must know the session
    wait_until(lambda: first not in stack.processes(), "the web process to end")
    assert trials.reviewer.page("/").status_code == 200
    assert trials.reviewer.http.head(f"{stack.url}/static/desk.css").status_code == 200
    assert trials.reviewer.http.head(stack.url).status_code == 200
    assert "Traceback" not in stack.log.read_text()
    assert "ASGI" not in stack.log.read_text()


def bodies_may_come_in_chunks(stack, sandbox, agent):
    def post(path, data, **headers):
        headers = {"Content-Type": "application/json", "Accept": "application/json"} | headers
        response = agent.http.post(stack.url + path, in_chunks(data), headers=headers, timeout=60)
        assert response.request.headers["Transfer-Encoding"] == "chunked"
        return response

    order = scenario.order_for(scenario.new_charge(sandbox))
    assert post("/api/v1/orders/", json.dumps(order).encode()).status_code == 201
    listing = b'{"jsonrpc": "2.0", "id": 1, "method": "tools/list"}'
    assert "request_refund" in post("/mcp", listing).text

    sandbox.dashboard_refund(order["reference"])
    event = sandbox.events(order["reference"])[-1]
    assert post("/hooks/default/stripe/", event.body, **event.headers).json() == {"received": True}

    for path in ("/api/v1/orders/", "/mcp", "/a2a", "/hooks/default/stripe/"):
        refused = post(path, b" " * 3 * MEGABYTE)
        assert (refused.status_code, "too_large" in refused.text) == (413, True)
    with requests.Session() as stranger:
        stranger.trust_env = False
        address = f"{stack.url}/hooks/default/stripe/"
        assert stranger.post(address, in_chunks(b" " * 3 * MEGABYTE), timeout=60).status_code == 413
