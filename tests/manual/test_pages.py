"""The manual's diagram agrees with the code, and its links lead somewhere."""

import re

from refunds.models import Case, Leg
from tests.manual.pages import PAGES, ROOT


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
    for page in PAGES:
        for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
            target = page.parent / path if path else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append(f"{page.name}: {path}#{anchor}")
    assert broken == []
    assert [p.name for p in PAGES[1:] if f"docs/{p.name}" not in PAGES[0].read_text()] == []
