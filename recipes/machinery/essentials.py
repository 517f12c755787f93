"""The part of Python source that can change a result.

Comments and layout are lost in parsing. Docstrings, annotations and the wording of errors and
warnings are taken out here.
"""

import ast
from typing import Any

# In a dataclass, these annotations decide what the constructor takes.
ACTIVE_ANNOTATIONS = ("ClassVar", "InitVar", "KW_ONLY")
# What stands under these conditions does not run when a module is imported.
NEVER_TRUE = ("TYPE_CHECKING", "typing.TYPE_CHECKING", "__name__ == '__main__'")


def parse(source: str) -> list[ast.stmt]:
    """The statements of a module, without what only speaks to people or to a type checker."""
    return list(_Stripper().visit(ast.parse(source)).body)


def as_text(node: Any) -> str:
    """A syntax tree as text. Unlike `ast.dump`, it does not vary with the version of Python."""
    if isinstance(node, list):
        return f"[{', '.join(as_text(item) for item in node)}]"
    if isinstance(node, ast.Constant):
        return repr(node.value)
    if not isinstance(node, ast.AST):
        return repr(node)
    filled = [(name, value) for name, value in ast.iter_fields(node) if value not in (None, [])]
    fields = ", ".join(f"{name}={as_text(value)}" for name, value in filled)
    return f"{type(node).__name__}({fields})"


class _Stripper(ast.NodeTransformer):
    """Each method returns what is left of one kind of node, or None if nothing is."""

    def visit_Expr(self, node: ast.Expr) -> ast.AST | None:
        is_docstring = isinstance(node.value, ast.Constant)
        return None if is_docstring else self.generic_visit(node)

    def visit_Pass(self, node: ast.Pass) -> None:
        return None

    def visit_If(self, node: ast.If) -> ast.AST | list[ast.stmt]:
        self.generic_visit(node)
        return node.orelse if ast.unparse(node.test) in NEVER_TRUE else node

    def visit_arg(self, node: ast.arg) -> ast.AST:
        node.annotation = None
        return node

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        node.returns = None
        return self.generic_visit(node)

    def visit_ClassDef(self, node: ast.ClassDef) -> ast.AST:
        node.body = [self._member(statement) for statement in node.body]
        return self.generic_visit(node)

    def _member(self, statement: ast.stmt) -> ast.stmt:
        """An annotation in a class declares a field, so a marker keeps its place."""
        if not isinstance(statement, ast.AnnAssign):
            return statement
        annotation = ast.unparse(statement.annotation)
        active = [word for word in ACTIVE_ANNOTATIONS if word in annotation]
        marker: list[ast.expr] = [ast.Constant(word) for word in ("field", *active)]
        if statement.value is not None:
            marker.append(statement.value)
        return ast.Assign([statement.target], ast.Tuple(marker, ast.Load()))

    def visit_AnnAssign(self, node: ast.AnnAssign) -> ast.AST | None:
        if node.value is None:
            return None
        return self.generic_visit(ast.Assign([node.target], node.value))

    def visit_Raise(self, node: ast.Raise) -> ast.AST:
        # The kind of error stays, because a caller may catch one kind and not another.
        if isinstance(node.exc, ast.Call):
            node.exc = node.exc.func
        return node

    def visit_Assert(self, node: ast.Assert) -> ast.AST:
        node.msg = None
        return self.generic_visit(node)
