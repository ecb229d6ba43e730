"""Calls every route of the demo with Schemathesis, and checks each answer against our schema.

Random ids would meet only errors, so half of the valid calls are given the demo's real ones.
"""

import re
import uuid
from collections import Counter
from typing import Any

import hypothesis
import schemathesis
import yaml
from hypothesis import strategies as st
from hypothesis.errors import Unsatisfiable
from schemathesis import GenerationMode, checks
from schemathesis.core.failures import FailureGroup

from tests.harness.stack import Caller, Json, Stack

CHECKS = (
    "not_a_server_error",
    "status_code_conformance",
    "content_type_conformance",
    "response_schema_conformance",
)
_BY_THE_WEB_SERVER = (414, 431)  # too long an address or header never reaches the API
_REQUEST: Json = {"order": "1002", "reason": "defective", "lines": None, "claimant": {}}
_REAL: dict[str, Json] = {
    "quotes": _REQUEST,
    "refunds": _REQUEST,
    "verifications": {"email": None, "order": "1002"},
    "customer-tokens": {"customer": "c_1002", "email": None, "client": None},
    "customer-exports": {"email": "c1001@example.com", "customer": None},
    "returns": {"order": "1005", "lines": [{"line": "1", "quantity": 1}]},
    "orders": {
        "currency": "USD",
        "placed_at": "2026-01-05T10:00:00Z",
        "delivered_at": None,
        "customer": {"id": "c_17"},
        "lines": [{"id": "1", "title": "Mug", "quantity": 1, "unit_price": "5.00"}],
        "discount": "0.00",
        "shipping": None,
        "payments": [{"connection": "manual", "reference": "cash-1", "amount": "5.00"}],
    },
}
_NOT_GUESSABLE = ("payment", "connection", "duplicate_of", "callback_url", "cursor")


def demo_callers(demo: Stack) -> tuple[Caller, Caller]:
    """Return the agent and the person in finance, from what the demo prints."""
    printed = dict(re.findall(r"(API key|Password) +(\S+)", demo.log.read_text()))
    person = Caller(demo.url).sign_in("finance@example.com", printed["Password"])
    return Caller(demo.url, printed["API key"]), person


def _make_real(call: Any, case: Json) -> None:
    if "id" in call.path_parameters and "/refunds/" in call.path:
        call.path_parameters["id"] = case["id"]
    for name, value in (("connection", "stripe"), ("month", case["created_at"][:7])):
        if name in call.path_parameters:
            call.path_parameters[name] = value
    if "Idempotency-Key" in call.headers:
        call.headers["Idempotency-Key"] = str(uuid.uuid4())
    call.headers.pop("Customer-Token", None)
    for part in (call.query, call.body):
        if isinstance(part, dict):
            for name in _NOT_GUESSABLE:
                part.pop(name, None)
    if isinstance(call.body, dict):
        call.body |= _REAL.get(call.path.split("/")[-2], {})
    if call.path.endswith("/evidence-packs/"):
        call.body["ids"] = [case["id"]]
    if call.path.endswith("/decisions/") and case["proposal"]:
        call.body["digest"] = case["proposal"]["digest"]


def fuzz(
    callers: tuple[Caller, ...], *, examples: int, seed: int, invalid_too: bool = True
) -> tuple[Counter[tuple[str, int]], dict[str, str]]:
    """Call every route. Return how often each gave each status, and one example of each fault."""
    checks.load_all_checks()
    chosen = checks.CHECKS.get_by_names(CHECKS)
    agent = callers[0]
    described = agent.http.get(f"{agent.url}/api/schema/", timeout=60)
    schema = schemathesis.openapi.from_dict(yaml.load(described.content, yaml.CSafeLoader))
    schema.config.generation.update(with_security_parameters=False)
    cases = agent.all("refunds/")
    statuses: Counter[tuple[str, int]] = Counter()
    faults: dict[str, str] = {}

    def send(call: Any, caller: Caller, case: Json | None) -> None:
        if case:
            _make_real(call, case)
        response = call.call(base_url=caller.url, session=caller.http, timeout=60)
        statuses[call.operation.label, response.status_code] += 1
        if response.status_code in _BY_THE_WEB_SERVER:
            return
        try:
            call.validate_response(response, checks=chosen)
        except FailureGroup as found:
            name = f"{call.operation.label}: {found.exceptions[0].title}"
            faults.setdefault(name, found.message)

    for operation in (methods[verb] for methods in schema.values() for verb in methods):
        for mode in GenerationMode if invalid_too else [GenerationMode.POSITIVE]:
            real = st.none() | st.sampled_from(cases) if mode.is_positive else st.none()
            calls = operation.as_strategy(generation_mode=mode)
            run = hypothesis.given(calls, st.sampled_from(callers), real)(send)
            limits = hypothesis.settings(
                max_examples=examples,
                deadline=None,
                database=None,
                phases=[hypothesis.Phase.generate],
                suppress_health_check=list(hypothesis.HealthCheck),
            )
            try:
                hypothesis.seed(seed)(limits(run))()
            except Unsatisfiable:
                if mode.is_positive:  # a route without input has no invalid calls
                    raise
    return statuses, faults
