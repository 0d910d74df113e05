"""Imports run one way, as docs/architecture.md lays out. Lazy and typing ones count too."""

import ast
from collections import Counter, defaultdict
from graphlib import TopologicalSorter
from importlib.util import resolve_name

import pytest

PACKAGE = "xlmrsa_spacy"
# From the top down. A part may import from its own layer and from those below.
LAYERS = [
    "__init__ __main__ cli",
    "analysis augment baselines corpora culture cross_validation evaluation finetuning labelling "
    "report training translation",
    "pipeline",
    "models",
    "text editing",
    "records gold extensions verdicts ratings loading io chunking errors",
]
DEPTH = {part: depth for depth, layer in enumerate(LAYERS) for part in layer.split()}


def statements(node):
    return (child for child in ast.walk(node) if isinstance(child, ast.Import | ast.ImportFrom))


def dotted_names(path, package):
    for statement in statements(ast.parse(path.read_bytes())):
        prefix = ""
        if isinstance(statement, ast.ImportFrom):
            prefix = resolve_name("." * statement.level + (statement.module or ""), package) + "."
        yield from (prefix + alias.name for alias in statement.names)


@pytest.fixture(scope="module")
def imports(root):
    """For each of the package's modules, those of its modules that it imports."""
    paths = {
        ".".join(path.relative_to(root).with_suffix("").parts).removesuffix(".__init__"): path
        for path in (root / PACKAGE).rglob("*.py")
    }
    found = {}
    for module, path in paths.items():
        names = dotted_names(path, ".".join(path.parent.relative_to(root).parts))
        found[module] = {n if n in paths else n.rpartition(".")[0] for n in names} & paths.keys()
    return found


def part_of(module):
    """Cross-validation trains, so it lies above the rest of `evaluation`."""
    return f"{module}.__init__".replace("evaluation.cross_", "cross_").split(".")[1]


def test_relative_imports_and_those_inside_functions_are_seen(imports):
    assert f"{PACKAGE}.cli._comparing" in imports[f"{PACKAGE}.cli.compare"]
    assert f"{PACKAGE}.pipeline.host" in imports[f"{PACKAGE}.pipeline.factories.aspects"]


def test_no_modules_form_a_cycle(imports):
    assert set(TopologicalSorter(imports).static_order()) == set(imports)


def test_no_packages_form_a_cycle(imports):
    parts = defaultdict(set)
    for module, imported in imports.items():
        parts[part_of(module)] |= set(map(part_of, imported)) - {part_of(module)}
    assert set(TopologicalSorter(parts).static_order()) == set(DEPTH)


def test_no_two_classes_share_a_name(root):
    names = Counter(
        node.name
        for path in (root / PACKAGE).rglob("*.py")
        for node in ast.parse(path.read_bytes()).body
        if isinstance(node, ast.ClassDef) and not node.name.startswith("_")
    )
    assert [name for name, count in names.items() if count > 1] == []


def test_no_import_runs_upwards(imports):
    upwards = [
        (module, other)
        for module, imported in imports.items()
        for other in imported
        if DEPTH[part_of(other)] < DEPTH[part_of(module)]
    ]
    assert upwards == []
