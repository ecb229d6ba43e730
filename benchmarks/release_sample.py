"""Keep databases that a release wrote, for every later release to prove that it opens them.

Run it once for each release: python -m benchmarks.release_sample CHECKOUT tests/releases/VERSION

It keeps the demo's history, and a shop whose cases are still to be paid, each on SQLite and on
PostgreSQL. A file that is already there is left as it is.
"""

import json
import sqlite3
import subprocess
import sys
import zipfile
from collections.abc import Mapping
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path

from benchmarks.services import Postgres
from sandbox.stripe import StripeSandbox
from tests.harness import scenario
from tests.harness.stack import POLICY, SQLITE, Json, Stack, run_main
from tests.releases.contents import DUMP, EXPORTS, FINANCE, SECRETS, WAITING

WAITING_POLICY = f"""{POLICY}\
  wrong_size: {{window_days: 30, wait_for: received, restocking_fee: 10%}}
approval:
  rules:
    - name: large
      when: {{amount_over: ["120.00 USD"]}}
      require: [{{role: reviewer}}, {{role: finance}}]
"""


def copy_the_demo(stack: Stack) -> None:
    with Stack({"PYTHONPATH": stack.settings["PYTHONPATH"]}) as demo:
        demo.start(command="demo")
        (home,) = demo.home.glob("refunddesk-demo-*")
        with closing(sqlite3.connect(home / SQLITE)) as live:
            live.execute("VACUUM INTO ?", [str(stack.home / SQLITE)])
        for name in SECRETS:
            (stack.home / name).write_bytes((home / name).read_bytes())
        demo.stop()


def leave_cases_waiting(stack: Stack) -> Json:
    """Stop a halted shop with a case at each kind of wait. Returns what a test needs to go on."""
    with StripeSandbox() as sandbox:
        stack.connect(sandbox, webhooks=False)
        stack.publish(WAITING_POLICY)
        agent = stack.add_client(per_refund="60.00 USD")
        stack.add_user()
        stack.add_user(FINANCE, roles=["finance"])
        stack.run("halt")
        stack.start()
        reviewer, cases = stack.sign_in(), {}
        for wait, mugs, reason in [
            ("issued", 1, "changed_mind"),
            ("approved", 2, "changed_mind"),
            ("reviewer", 2, "changed_mind"),
            ("second_approver", 3, "changed_mind"),
            ("goods", 1, "wrong_size"),
        ]:
            agent.post("orders/", scenario.order_for(charge := scenario.new_charge(sandbox)))
            case = agent.request_refund(scenario.return_of(charge, mugs=mugs) | {"reason": reason})
            if wait in ("approved", "second_approver"):
                reviewer.approve(case)
            cases[wait] = {"charge": charge, "case": case}
        charge = scenario.new_charge(sandbox)
        bare = {"payment": charge, "reason": "goodwill", "amount": "70.00", "currency": "USD"}
        cases["no_order"] = {"charge": charge, "case": agent.request_refund(bare)}
        stack.stop()
    return {"stopped_at": datetime.now(UTC).isoformat(), "key": agent.key, "cases": cases}


def keep(stack: Stack, path: Path, more: Mapping[str, str]) -> None:
    """Write the database and its secrets, with what this release says that it holds."""
    files: dict[str, str | bytes] = {**more, "seal.json": stack.run("seal")}
    files |= {f"{kind}.csv": stack.run("export", kind) for kind in EXPORTS}
    stack.run("verify")
    if url := stack.settings.get("DATABASE_URL"):
        dump = subprocess.check_output(["pg_dump", "--inserts", "--no-owner", url], text=True)
        lines = dump.splitlines(keepends=True)
        files[DUMP] = "".join(line for line in lines if not line.startswith("\\"))  # psql's own
    else:
        with closing(sqlite3.connect(stack.home / SQLITE)) as written:
            written.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        files[SQLITE] = (stack.home / SQLITE).read_bytes()
    files |= {name: (stack.home / name).read_bytes() for name in SECRETS}
    with zipfile.ZipFile(path, "w", zipfile.ZIP_LZMA) as kept:
        for name, content in files.items():
            kept.writestr(name, content)


def main() -> int:
    checkout, stem = sys.argv[1:]
    release = {"PYTHONPATH": str(Path(checkout).resolve())}
    history = Path(f"{stem}.zip")
    if not history.exists():
        with Stack(release) as stack:
            copy_the_demo(stack)
            keep(stack, history, {})
    if not (path := Path(f"{stem}-postgresql.zip")).exists():
        with Postgres() as server, Stack(release | {"DATABASE_URL": server.url}) as stack:
            with zipfile.ZipFile(history) as kept:
                kept.extractall(stack.home)
            stack.run("move_database")
            keep(stack, path, {})
    with Postgres() as server:
        for suffix, database in [("", {}), ("-postgresql", {"DATABASE_URL": server.url})]:
            if not (path := Path(f"{stem}-waiting{suffix}.zip")).exists():
                with Stack(release | database) as stack:
                    keep(stack, path, {WAITING: json.dumps(leave_cases_waiting(stack))})
    return 0


if __name__ == "__main__":
    sys.exit(run_main(main))
