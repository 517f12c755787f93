"""What the names of a module or a function stand for, read from its source."""

import ast
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from importlib.util import resolve_name

Import = ast.Import | ast.ImportFrom
NAMED_BLOCKS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
NESTED_SCOPES = (*NAMED_BLOCKS, ast.Lambda, ast.comprehension)


@dataclass(frozen=True)
class Scope:
    """The names that a block of code binds.

    `imports` holds each name that is only ever imported from one place, with the dotted path of
    that place. `definitions` holds every other name, with the statements that bind it.
    """

    imports: dict[str, str]
    definitions: dict[str, list[ast.AST]]

    def __contains__(self, name: str) -> bool:
        return name in self.imports or name in self.definitions


def scope_of(block: Iterable[ast.AST], package: str) -> Scope:
    """The scope of some statements or arguments. Relative imports start from `package`."""
    binders: dict[str, list[ast.AST]] = defaultdict(list)
    origins: dict[str, set[str | None]] = defaultdict(set)
    outer_names: set[str] = set()
    for statement in block:
        for node in _in_same_scope(statement):
            if isinstance(node, ast.Global | ast.Nonlocal):
                outer_names.update(node.names)
            for name, origin in _bound_by(node, package).items():
                origins[name].add(origin)
                if statement not in binders[name]:
                    binders[name].append(statement)

    scope = Scope(imports={}, definitions={})
    for name in binders:
        if name in outer_names:
            continue
        origin, *other_origins = origins[name]
        if origin is not None and not other_origins:
            scope.imports[name] = origin
        else:
            scope.definitions[name] = binders[name]
    return scope


def imported_by(statement: Import, package: str) -> dict[str, str]:
    """Each name that an import binds, with the dotted path of what it stands for."""
    paths = {}
    for alias in statement.names:
        if alias.name == "*":
            raise LookupError(f"`{ast.unparse(statement)}` cannot be followed. List the names.")
        if isinstance(statement, ast.ImportFrom):
            module = resolve_name("." * statement.level + (statement.module or ""), package)
            paths[alias.asname or alias.name] = f"{module}.{alias.name}"
        elif alias.asname:
            paths[alias.asname] = alias.name
        else:
            top_package = alias.name.partition(".")[0]
            paths[top_package] = top_package
    return paths


def _bound_by(node: ast.AST, package: str) -> dict[str, str | None]:
    """The names that one node binds, each with its dotted path if it is imported."""
    if isinstance(node, Import):
        return {**imported_by(node, package)}
    if isinstance(node, NAMED_BLOCKS):
        return {node.name: None}
    if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
        return {node.id: None}
    if isinstance(node, ast.arg):
        return {node.arg: None}
    return {}


def _in_same_scope(node: ast.AST) -> Iterator[ast.AST]:
    """A node and all below it, except what lies inside a scope of its own."""
    yield node
    if not isinstance(node, NESTED_SCOPES):
        for child in ast.iter_child_nodes(node):
            yield from _in_same_scope(child)
