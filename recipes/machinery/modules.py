"""Our packages as source files, and the way from a dotted path to the module that defines it."""

import ast
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from pathlib import Path

from recipes.machinery import essentials
from recipes.machinery.scopes import Import, Scope, scope_of


@dataclass(frozen=True)
class Module:
    """One source file. Its relative imports start from `package`."""

    name: str
    package: str
    body: list[ast.stmt]
    scope: Scope


class Sources:
    """The source files of some packages, each parsed when it is first needed."""

    def __init__(self, packages: Iterable[Path], left_out: Collection[str]) -> None:
        self.folders = {folder.name: folder for folder in packages}
        self.left_out = left_out
        self.parsed: dict[str, Module] = {}

    def is_left_out(self, path: str) -> bool:
        """Whether a dotted path leads into one of the modules that do not count."""
        return any(f"{path}.".startswith(f"{module}.") for module in self.left_out)

    def is_ours(self, path: str) -> bool:
        """Whether a dotted path leads into code that counts."""
        return path.partition(".")[0] in self.folders and not self.is_left_out(path)

    def file(self, name: str) -> Path | None:
        """The file of the module with this dotted name, if there is one."""
        package, *parts = name.split(".")
        place = self.folders[package].joinpath(*parts)
        for file in (place / "__init__.py", place.with_suffix(".py")):
            # The second test is for file systems that would take PHM.py for phm.py.
            if file.is_file() and any(p.stem == place.name for p in place.parent.iterdir()):
                return file
        return None

    def module(self, name: str) -> Module:
        """The module with this dotted name."""
        if name not in self.parsed:
            self.parsed[name] = self._parse(name)
        return self.parsed[name]

    def _parse(self, name: str) -> Module:
        file = self.file(name)
        assert file is not None
        package = name if file.stem == "__init__" else name.rpartition(".")[0]
        body = essentials.parse(file.read_text(encoding="utf-8"))
        # A package that loads its names lazily lists their imports in a stub.
        stub = file.with_suffix(".pyi")
        if stub.is_file():
            listed = essentials.parse(stub.read_text(encoding="utf-8"))
            body += [statement for statement in listed if isinstance(statement, Import)]
        return Module(name, package, body, scope_of(body, package))

    def follow(self, path: str) -> str:
        """The path at which something is defined, from any path at which it can be imported."""
        if not self.is_ours(path):
            return path
        module, rest = self.split(path)
        if not rest or rest[0] in module.scope.definitions:
            return path
        name, *attributes = rest
        if name in module.scope.imports:
            return self.follow(".".join([module.scope.imports[name], *attributes]))
        if name.startswith("__"):  # such as `__file__`, which Python itself defines
            return path
        raise LookupError(f"{module.name} does not define {name}. Import it from where it is.")

    def split(self, path: str) -> tuple[Module, list[str]]:
        """The innermost module on a dotted path, and the names that follow it."""
        package, *rest = path.split(".")
        module = self.module(package)
        while rest:
            child = f"{module.name}.{rest[0]}"
            is_hidden = rest[0] in module.scope and module.scope.imports.get(rest[0]) != child
            # In `from .fit import fit`, the function hides the module only at a path's end.
            if self.file(child) is None or (is_hidden and len(rest) == 1):
                break
            module = self.module(child)
            rest = rest[1:]
        return module, rest
