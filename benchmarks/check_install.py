"""Install Refunddesk as users do, and run the whole job with each installation.

Usage: python -m benchmarks.check_install

One fresh environment gets a wheel built from the working tree, and another the last commit, by
`pip install git+file://...`. Both need a package index. Nothing runs from the checkout.
"""

import argparse
import subprocess
import sys
import tempfile
from html.parser import HTMLParser
from pathlib import Path

from sandbox.stripe import StripeSandbox
from tests.harness.scenario import do_the_job, require
from tests.harness.stack import Caller, Failure, Stack, run_main

CHECKOUT = Path(__file__).resolve().parent.parent
OWN_CODE_ONLY = {"PYTHONPATH": ""}


class Stylesheets(HTMLParser):
    def __init__(self, page: str) -> None:
        super().__init__()
        self.paths: list[str] = []
        self.feed(page)

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        values = dict(attrs)
        if tag == "link" and values.get("rel") == "stylesheet":
            self.paths.append(values["href"] or "")


def python(program: Path | str, *arguments: Path | str) -> None:
    done = subprocess.run([program, "-I", *arguments], capture_output=True, text=True, timeout=900)
    if done.returncode:
        raise Failure(f"{' '.join(map(str, arguments))} failed:\n{done.stdout}{done.stderr}")


def new_environment(folder: Path) -> Path:
    python(sys.executable, "-m", "venv", folder)
    return folder / "bin" / "python"


def install_wheel(interpreter: Path, scratch: Path) -> None:
    python(interpreter, "-m", "pip", "wheel", "--no-deps", "--wheel-dir", scratch, CHECKOUT)
    (wheel,) = scratch.glob("*.whl")
    python(interpreter, "-m", "pip", "install", wheel)


def install_from_git(interpreter: Path, scratch: Path) -> None:
    python(interpreter, "-m", "pip", "install", f"git+{CHECKOUT.as_uri()}")


def check_page(visitor: Caller, path: str, *, shows: str) -> None:
    page = visitor.page(path).text
    require(f"{path} shows {shows}", shows in page, True)
    stylesheets = Stylesheets(page).paths
    require(f"{path} links a stylesheet", bool(stylesheets), True)
    for stylesheet in stylesheets:
        response = visitor.page(stylesheet)
        require(stylesheet, response.headers["Content-Type"].split(";")[0], "text/css")
        require(f"{stylesheet} has rules", "{" in response.text, True)


def check_installation(program: Path) -> None:
    with StripeSandbox() as sandbox, Stack(OWN_CODE_ONLY, program=program) as stack:
        reviewer, case = do_the_job(stack, sandbox)
        check_page(Caller(stack.url), "/accounts/login/", shows='name="password"')
        check_page(reviewer, f"/refunds/{case['id']}/", shows=case["proposal"]["amount"])


def main() -> int:
    argparse.ArgumentParser(description=__doc__.splitlines()[0]).parse_args()
    for name, install in {"wheel": install_wheel, "git+file": install_from_git}.items():
        print(f"Installing from {name} ...", file=sys.stderr)
        with tempfile.TemporaryDirectory(prefix="refunddesk-install-") as scratch:
            interpreter = new_environment(Path(scratch, "venv"))
            install(interpreter, Path(scratch))
            check_installation(interpreter.with_name("refunddesk"))
        print(f"{name}: the job ran, and the pages came with their styles", flush=True)
    return 0


if __name__ == "__main__":
    sys.exit(run_main(main))
