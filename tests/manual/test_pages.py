"""The manual's diagram agrees with the code, and its links lead somewhere."""

import re

from refunds.models import Case, Leg
from tests.manual.pages import PAGES, ROOT

WITH_CONTRIBUTING = [*PAGES, ROOT / "CONTRIBUTING.md"]


def state_diagram(model):
    field = model._meta.get_field("state")
    arrows = sorted({f"{t.source} --> {t.target}" for t in field.get_all_transitions(model)})
    return "\n    ".join(["stateDiagram-v2", f"[*] --> {field.default}", *arrows]) + "\n"


def test_the_state_diagrams_are_the_models():
    page = (ROOT / "docs/architecture.md").read_text()
    drawn = re.findall(r"```mermaid\n(.*?)```", page, re.DOTALL)
    assert drawn == [state_diagram(Leg), state_diagram(Case)]


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_every_link_leads_somewhere_and_every_page_is_in_the_readme():
    broken = []
    for page in WITH_CONTRIBUTING:
        for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
            target = page.parent / path if path else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append(f"{page.name}: {path}#{anchor}")
    assert broken == []
    assert [p.name for p in PAGES[1:] if f"docs/{p.name}" not in PAGES[0].read_text()] == []


def test_every_source_file_that_a_page_names_exists():
    folders = "|".join(path.parent.name for path in ROOT.glob("*/__init__.py"))
    named = {
        path
        for page in WITH_CONTRIBUTING
        for path in re.findall(rf"`((?:{folders})/[\w/.]*)(?:::\w+)?`", page.read_text())
    }
    assert "workflows/submit/send.py" in named
    assert sorted(path for path in named if not (ROOT / path).exists()) == []


def test_the_walk_through_one_refund_names_functions_that_its_files_define():
    page = (ROOT / "docs/architecture.md").read_text()
    stops = re.findall(r"\| `(\S+\.py)` \| `(\w+)` \|", page)
    assert len(stops) > 10
    assert [stop for stop in stops if f"def {stop[1]}(" not in (ROOT / stop[0]).read_text()] == []
