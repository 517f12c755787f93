"""All the code that a function can reach, in a form that changes only when that code does.

Starting from one function, we follow each name through imports to the function, class or constant
that defines it, and go on from there. Definitions are numbered as they are met, and each use of
one is replaced by its number. So it does not matter which file holds a definition, or how it is
imported. Nothing is run.

In doubt we reach too much. A class counts with all its methods, and a module that is passed around
as a value counts with all its names. What a module does on being imported, such as filling a
registry, counts as soon as one of its definitions does.

We cannot see a name that is put together while the program runs, as by `import_module`, nor what
a module does on import if nothing in it is reached.
"""

import ast
import re
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from copy import deepcopy
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from recipes.machinery import essentials
from recipes.machinery.modules import Module, Sources
from recipes.machinery.scopes import NAMED_BLOCKS, Import, Scope, imported_by, scope_of


def reached_code(
    start: str, packages: Iterable[Path], left_out: Collection[str] = ()
) -> dict[str, str]:
    """The text of each definition that `start` reaches, by its dotted path, in the order met.

    `start` is a dotted path such as "recipes.scenes.make". Only the `packages`, given as their
    folders, are read. Of other packages and of the modules `left_out`, just the names used count.
    """
    search = Search(Sources(packages, left_out))
    search.label(start)
    texts = {}
    # The list grows while we go through it, as each definition leads to others.
    for definition in search.met:
        rewriter = _Rewriter(search, definition.module)
        statements = [rewriter.visit(deepcopy(node)) for node in definition.statements]
        texts[definition.path] = essentials.as_text([node for node in statements if node])
    return texts


@dataclass(frozen=True)
class Definition:
    """The statements of a module that give one name its value."""

    path: str
    module: Module
    statements: list[ast.AST]


class Search:
    """The definitions met so far, in order."""

    def __init__(self, sources: Sources) -> None:
        self.sources = sources
        self.met: list[Definition] = []
        self.numbers: dict[str, int] = {}
        self.entered: set[str] = set()

    def label(self, path: str) -> str:
        """What stands for a dotted path in the text: "#3" for our fourth definition, and so on."""
        path = self.sources.follow(path)
        if not self.sources.is_ours(path):
            return path
        module, rest = self.sources.split(path)
        if not rest:
            return self._whole(module)
        name, *attributes = rest
        if name not in module.scope.definitions:
            return ".".join(rest)
        statements = module.scope.definitions[name]
        number = self._meet(Definition(f"{module.name}.{name}", module, statements))
        self._enter(module)
        return ".".join([number, *attributes])

    def _meet(self, definition: Definition) -> str:
        if definition.path not in self.numbers:
            self.numbers[definition.path] = len(self.met)
            self.met.append(definition)
        return f"#{self.numbers[definition.path]}"

    def _whole(self, module: Module) -> str:
        """Meet everything in a module, since any of its names may be asked for."""
        names = sorted([*module.scope.definitions, *module.scope.imports])
        uses: list[ast.AST] = [ast.Name(name, ast.Load()) for name in names]
        return self._meet(Definition(module.name, module, uses))

    def _enter(self, module: Module) -> None:
        """Meet what a module does on being imported, other than defining names."""
        if module.name in self.entered:
            return
        self.entered.add(module.name)
        effects: list[ast.AST] = [node for node in module.body if self._has_effect(node, module)]
        if effects:
            self._meet(Definition(f"{module.name} on import", module, effects))

    def _has_effect(self, statement: ast.stmt, module: Module) -> bool:
        if isinstance(statement, NAMED_BLOCKS):
            # One of our own decorators may put what it decorates into a registry.
            return any(self._is_ours(decorator, module) for decorator in statement.decorator_list)
        if isinstance(statement, ast.Assign):
            return any(isinstance(t, ast.Subscript | ast.Attribute) for t in statement.targets)
        if isinstance(statement, ast.AugAssign):
            return not isinstance(statement.target, ast.Name)
        return not isinstance(statement, Import)

    def _is_ours(self, decorator: ast.expr, module: Module) -> bool:
        while isinstance(decorator, ast.Call | ast.Attribute):
            decorator = decorator.func if isinstance(decorator, ast.Call) else decorator.value
        name = ast.unparse(decorator)
        imported_from = module.scope.imports.get(name, "")
        return name in module.scope.definitions or self.sources.is_ours(imported_from)


class _Rewriter(ast.NodeTransformer):
    """Replaces each name that is not a local variable by its label, and drops the imports."""

    def __init__(self, search: Search, module: Module) -> None:
        self.search = search
        self.module = module
        self.local_scopes: list[Scope] = []

    def path_of(self, node: ast.expr) -> str | None:
        """The dotted path that `a.b.c` stands for, or None if `a` is local or built in."""
        if isinstance(node, ast.Attribute):
            owner = self.path_of(node.value)
            return None if owner is None else f"{owner}.{node.attr}"
        if not isinstance(node, ast.Name):
            return None
        for scope in reversed(self.local_scopes):
            if node.id in scope:
                return scope.imports.get(node.id)
        if node.id in self.module.scope.definitions:
            return f"{self.module.name}.{node.id}"
        return self.module.scope.imports.get(node.id)

    def labelled(self, path: str) -> ast.Name:
        """A node that stands for a dotted path."""
        return ast.Name(self.search.label(path), ast.Load())

    def visit_Name(self, node: ast.Name | ast.Attribute) -> ast.AST:
        path = self.path_of(node)
        if path is None or not isinstance(node.ctx, ast.Load):
            return self.generic_visit(node)
        return self.labelled(path)

    visit_Attribute = visit_Name

    def visit_Constant(self, node: ast.Constant) -> ast.AST:
        """Pandas reads `@name` in the text of a query as a variable."""
        names = re.findall(r"@([\w.]+)", node.value) if isinstance(node.value, str) else []
        used: list[ast.expr] = []
        for dotted_name in names:
            name, dot, attributes = dotted_name.partition(".")
            path = self.path_of(ast.Name(name, ast.Load()))
            if path is not None:
                used.append(self.labelled(path + dot + attributes))
        return ast.Tuple([node, *used], ast.Load()) if used else node

    def visit_Expr(self, node: ast.Expr) -> ast.AST | None:
        """A call that can only warn or refuse is dropped, with its wording."""
        called = self.path_of(node.value.func) if isinstance(node.value, ast.Call) else None
        if called is not None:
            sources = self.search.sources
            if called == "warnings.warn" or sources.is_left_out(sources.follow(called)):
                return None
        return self.generic_visit(node)

    def visit_Import(self, node: Import) -> list[ast.stmt]:
        """An import stays, as an assignment, only if its name is also bound in another way."""
        scope = self.local_scopes[-1] if self.local_scopes else self.module.scope
        return [
            ast.Assign([ast.Name(name, ast.Store())], self.labelled(path))
            for name, path in imported_by(node, self.module.package).items()
            if name not in scope.imports
        ]

    visit_ImportFrom = visit_Import

    @contextmanager
    def inside(self, block: Iterable[ast.AST]) -> Iterator[None]:
        """Take the names that `block` binds for local ones."""
        self.local_scopes.append(scope_of(block, self.module.package))
        yield
        self.local_scopes.pop()

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        # Decorators and default values belong to the scope around the function.
        node.decorator_list = [self.visit(decorator) for decorator in node.decorator_list]
        node.args = self.visit(node.args)
        with self.inside([node.args, *node.body]):
            node.body = self.visit(ast.Module(node.body, [])).body
        return node

    def visit_Lambda(self, node: ast.Lambda) -> ast.AST:
        node.args = self.visit(node.args)
        with self.inside([node.args]):
            node.body = self.visit(node.body)
        return node

    def visit_comprehension_of_any_kind(self, node: Any) -> ast.AST:
        # The first iterable belongs to the scope around the comprehension.
        first = node.generators[0]
        iterable = self.visit(first.iter)
        first.iter = None
        with self.inside(generator.target for generator in node.generators):
            self.generic_visit(node)
        first.iter = iterable
        return node

    visit_ListComp = visit_comprehension_of_any_kind
    visit_SetComp = visit_comprehension_of_any_kind
    visit_DictComp = visit_comprehension_of_any_kind
    visit_GeneratorExp = visit_comprehension_of_any_kind
