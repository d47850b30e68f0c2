import re

import pytest
from support import ROOT

MAY_IMPORT = {
    "engine": set(),
    "fuzzy_tables": set(),
    "casebase": {"engine", "fuzzy_tables", "data"},
    "advisor": {"engine", "fuzzy_tables", "data", "casebase"},
    "frontends": {"engine", "fuzzy_tables", "data", "casebase", "advisor"},
    "commands": {"engine", "fuzzy_tables", "data", "casebase", "advisor", "frontends"},
}


@pytest.mark.parametrize("folder", MAY_IMPORT)
def test_imports_run_one_way(folder):
    source = "\n".join(path.read_text(encoding="utf-8") for path in (ROOT / folder).rglob("*.py"))
    imported = set(
        re.findall(r"^\s*(?:from|import) tabiya(?:\.| import )(\w+)", source, re.MULTILINE)
    )
    assert imported <= MAY_IMPORT[folder] | {folder}


def test_links_in_the_manual_lead_somewhere():
    for page in (ROOT / "README.md", *ROOT.glob("docs/*.md")):
        for link in re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text(encoding="utf-8")):
            assert (page.parent / link).exists(), f"{page.name} links to {link}"
