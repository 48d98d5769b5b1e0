"""Which code can change a cell's outcome, and the frozen copy that workers run."""

import ast
import hashlib
import importlib.metadata
import importlib.util
import sys
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path

from inspiration.errors import InputError
from inspiration.files import atomic

PACKAGE = Path(__file__).parents[1]
NOT_FOR_WORKERS = ("report", "api.py", "cli.py")
NOT_FOLLOWED = {"__main__", *sys.stdlib_module_names}
# By name, as a cluster's modules and a user's own site lie outside the interpreter's prefix.
INSTALLED = {"site-packages", "dist-packages"}
# The libraries whose versions can change a number, by the name that imports them.
LIBRARIES = {
    "ale_py": "ale-py",
    "cv2": "opencv-python-headless",
    "gymnasium": "gymnasium",
    "minatar": "minatar",
    "mujoco": "mujoco",
    "numpy": "numpy",
    "sklearn": "scikit-learn",
    "torch": "torch",
}


class Sources:
    """Fingerprints modules without running them, reading Inspiration's own from `package`."""

    def __init__(self, package: Path = PACKAGE) -> None:
        self._package = package
        self._read: dict[Path, tuple[str, set[str]]] = {}

    def fingerprint(self, module: str) -> str:
        """Hash a module and all it imports, but not their comments, docstrings or layout.

        Imports are followed within the module's own package and through any code that is not
        installed, such as a user's helper modules.
        """
        found: dict[str, str | None] = {}
        home, waiting = module.partition(".")[0], [module]
        while waiting:
            if (name := waiting.pop()) in found:
                continue
            found[name], top = None, name.partition(".")[0]
            if top in LIBRARIES:
                found.pop(name)
                found[top] = found.get(top) or version(LIBRARIES[top])
            elif path := self._locate(name, installed_too=top == home):
                found[name], imports = self._parse(name, path)
                waiting += [*imports, name.rpartition(".")[0] or name]
        listing = sorted((name, text) for name, text in found.items() if text)
        return hashlib.sha256(repr(listing).encode()).hexdigest()[:16]

    def match(self, fingerprints: dict[str, str]) -> bool:
        """Whether each module still has its fingerprint."""
        return all(self.fingerprint(module) == then for module, then in fingerprints.items())

    def _locate(self, name: str, installed_too: bool) -> Path | None:
        top, *parts = name.split(".")
        if top == PACKAGE.name:
            base = self._package
        elif top in NOT_FOLLOWED or not (spec := importlib.util.find_spec(top)):
            return None
        else:
            base = Path([*(spec.submodule_search_locations or ()), spec.origin or ""][0])
            if INSTALLED.intersection(base.parts) and not installed_too:
                return None
            base = base.with_suffix("")
        base = base.joinpath(*parts)
        return next(
            (p for p in (base / "__init__.py", base.with_suffix(".py")) if p.is_file()), None
        )

    def _parse(self, name: str, path: Path) -> tuple[str, set[str]]:
        if path not in self._read:
            package = name if path.name == "__init__.py" else name.rpartition(".")[0]
            try:
                self._read[path] = _code_and_imports(path.read_bytes(), package)
            except SyntaxError as error:
                raise InputError(f"{path}, line {error.lineno}: {error.msg}") from error
        return self._read[path]


def version(distribution: str) -> str:
    """Without the local part, which only names the build, as in 2.13.0+cpu."""
    return importlib.metadata.version(distribution).partition("+")[0]


@lru_cache(1024)
def _code_and_imports(source: bytes, package: str) -> tuple[str, set[str]]:
    _strip(tree := ast.parse(source))
    return "code:" + ast.unparse(tree), set(_imports(tree, package))


def _strip(tree: ast.AST) -> None:
    """Drop what never runs: docstrings and `if TYPE_CHECKING`."""
    for node in ast.walk(tree):
        if isinstance(body := getattr(node, "body", None), list):
            body[:] = [statement for statement in body if not _inert(statement)]


def _imports(tree: ast.AST, package: str) -> Iterator[str]:
    """Name every module that may be imported."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and (package or not node.level):
            module = importlib.util.resolve_name("." * node.level + (node.module or ""), package)
            yield module
            yield from (f"{module}.{alias.name}" for alias in node.names)


def _inert(statement: ast.stmt) -> bool:
    if isinstance(statement, ast.If):
        return getattr(statement.test, "id", "") == "TYPE_CHECKING" and not statement.orelse
    return isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)


def _worker_files() -> dict[Path, bytes]:
    return {
        name: (PACKAGE / name).read_bytes()
        for name in sorted(path.relative_to(PACKAGE) for path in PACKAGE.rglob("*"))
        if name.suffix in (".py", ".yaml") and name.parts[0] not in NOT_FOR_WORKERS
    }


def snapshot_name(files: dict[Path, bytes] | None = None) -> str:
    listing = repr([(name.as_posix(), text) for name, text in (files or _worker_files()).items()])
    return hashlib.sha256(listing.encode()).hexdigest()[:16]


def snapshot(folder: Path) -> Path:
    """Copy the package to `folder/<hash>/inspiration`, and return that."""
    files = _worker_files()
    target = folder / snapshot_name(files) / PACKAGE.name
    for name, text in files.items():  # no worker starts before the last is there, whole
        if not (path := target / name).exists() or path.read_bytes() != text:
            with atomic(path) as file:
                file.write(text)
    return target
