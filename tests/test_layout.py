"""The layout that docs/architecture.md describes."""

import ast
import re
from collections import defaultdict
from graphlib import TopologicalSorter

import pytest
from support import ROOT
from systems import IS_WINDOWS

#: A part may import only from the lines below its own. Parts on one line do not know each other.
LAYERS = """
    cli
    commands
    frontends.web
    frontends.lesson frontends.preparation
    frontends.uci frontends.play frontends.review
    frontends.pgn_notes
    frontends.advice frontends.cases frontends.principles frontends.svg
    frontends.wording
    frontends.console
    advisor.lessons advisor.preparation
    advisor.review advisor.play
    advisor.advisor
    advisor.checks
    advisor.tell
    advisor.consultation
    advisor.planning advisor.diagnosis
    advisor.search advisor.settings
    advisor.precedents advisor.principles
    advisor.endings
    advisor.features
    advisor.advice advisor.defaults
    casebase.upkeep casebase.retrieval casebase.origins
    casebase.casebase
    casebase.importing casebase.search casebase.curation
    casebase.curated
    casebase.index
    casebase.store
    casebase.openings
    casebase.pgn
    casebase.online
    casebase.notes casebase.collection casebase.players casebase.scope
    casebase.game casebase._native
    common
    engine fuzzy_tables data
"""
HEIGHT = {part: -row for row, line in enumerate(LAYERS.splitlines()) for part in line.split()}
FOLDERS = sorted({part.split(".")[0] for part in HEIGHT} - {"cli"})
MOST_MODULES = 20

FILES = [ROOT / "cli.py", *(path for name in FOLDERS for path in (ROOT / name).rglob("*.py"))]
TREES = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): ast.parse(
        path.read_text(encoding="utf-8")
    )
    for path in FILES
}


def imports_of(module):
    """Those inside functions and those for type checking too."""
    found = set()
    for node in ast.walk(TREES[module]):
        if isinstance(node, ast.Import):
            found |= {each.name for each in node.names}
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, f"{module} has a relative import"
            for each in node.names:
                inner = f"{node.module}.{each.name}"
                is_module = inner.removeprefix("tabiya.") in TREES or each.name[0] == "_"
                found.add(inner if is_module else node.module)
    return found


def own_imports_of(module):
    return {name[len("tabiya.") :] for name in imports_of(module) if name.startswith("tabiya.")}


def part_of(module):
    return next((part for part in HEIGHT if f"{module}.".startswith(f"{part}.")), None)


def test_imports_run_down_the_layers():
    upward = [
        f"{module} imports {other}"
        for module in TREES.keys() - FOLDERS
        for other in own_imports_of(module)
        if part_of(other) != part_of(module) and HEIGHT[part_of(other)] >= HEIGHT[part_of(module)]
    ]
    assert not upward


def test_no_imports_form_a_circle():
    order = TopologicalSorter({module: own_imports_of(module) for module in TREES}).static_order()
    assert set(order) >= TREES.keys()


def test_sql_stays_inside_the_case_base():
    drivers = ("sqlalchemy", "sqlite3", "psycopg", "alembic", "tabiya.casebase.store")
    for module, tree in TREES.items():
        if not module.startswith("casebase"):
            sql = {name for name in imports_of(module) if name.startswith(drivers)}
            assert sql <= {"tabiya.casebase.store.location"}, module
            used = {node.attr for node in ast.walk(tree) if isinstance(node, ast.Attribute)}
            assert not used & {"database", "_database", "connection"}, module


def test_commands_share_only_their_options_and_their_group():
    shared = {"commands.options", "commands.positions", "commands.cases"}
    for module in TREES:
        if module.startswith("commands."):
            assert {m for m in own_imports_of(module) if m.startswith("commands")} <= shared, module


def test_no_folder_has_too_many_modules():
    folders = {path.parent for path in (*FILES, *(ROOT / "tests").rglob("*.py"))}
    sizes = {folder: len(list(folder.glob("[!_]*.py"))) for folder in folders}
    assert not [folder for folder, size in sizes.items() if size > MOST_MODULES]


def test_a_name_is_that_of_one_class():
    homes = defaultdict(list)
    for module, tree in TREES.items():
        for node in tree.body:
            if isinstance(node, ast.ClassDef) and not node.name.startswith("_"):
                homes[node.name].append(module)
    # The answer's own forms of these three were released under these names.
    assert {name for name in homes if len(homes[name]) > 1} == {"Line", "Score", "Structure"}


@pytest.mark.skipif(IS_WINDOWS, reason="Git for Windows makes no symbolic links unless asked")
@pytest.mark.parametrize("folder", FOLDERS)
def test_editors_find_the_folders_under_their_installed_names(folder):
    assert (ROOT / "typings/tabiya" / folder).resolve() == (ROOT / folder).resolve()


def test_links_in_the_manual_lead_somewhere():
    for page in (ROOT / "README.md", *ROOT.glob("docs/*.md")):
        for link in re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text(encoding="utf-8")):
            assert (page.parent / link).exists(), f"{page.name} links to {link}"
