"""Each folder of users' files is a package of its own, so that two students may both have a `helper.py`.

Its modules get their own `__import__`, which turns `import helper` into the folder's helper.
The folder also keeps a list of what each module used: the modules that it imports and the files that it opens.
"""

import builtins
import hashlib
import sys
import threading
from collections.abc import Mapping, Sequence
from importlib import import_module, invalidate_caches
from importlib.machinery import ModuleSpec, SourceFileLoader
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any, NamedTuple

from oddsmith.core.storage.fingerprint import Digests, digest_of, digest_of_file
from oddsmith.core.user_code import scanning
from oddsmith.core.user_code.libraries import is_users

Names = Mapping[str, object] | None
PREFIX = "oddsmith_user_"
MARK = "__oddsmith_code__"  # the global by which a module knows its `UserCode`

folders: dict[str, "Folder"] = {}  # by package name
lock = threading.RLock()
_displaced: dict[str, ModuleType | None] = {}  # what each lent name meant before


class UserCode(NamedTuple):
    folder: "Folder"
    path: Path

    def files(self) -> Digests:
        """Itself, and all that it used, at any depth."""
        reached, waiting = {self.path}, [self.path]
        while waiting:
            new = self.folder.uses.get(waiting.pop(), set()) - reached
            reached |= new
            waiting += new
        return {str(path): self.folder.digests[path] for path in reached}

    def is_stale(self) -> bool:
        return any(digest_of_file(Path(name)) != digest for name, digest in self.files().items())

    def note_import(self, name: str) -> None:
        """For a name that may have been worked out at run time, where no scan can see it."""
        if (self.path, name) not in self.folder.imports_noted:
            self.folder.imports_noted.add((self.path, name))
            for path in scanning.files_of(name, self.folder.search):
                self.note_module(path)

    def note_module(self, path: Path) -> None:
        self.folder.follow(path)
        self.folder.uses[self.path].add(path)

    def note_data(self, path: Path) -> None:
        if path not in self.folder.digests:
            self.folder.digests[path] = digest_of_file(path)
        self.folder.uses[self.path].add(path)


class Folder:
    def __init__(self, name: str, search: Sequence[str]) -> None:
        """It takes the place of any earlier one of that name."""
        self.name = name
        self.search = list(search)  # the folder itself, and then what its files added to sys.path
        self.sources: dict[Path, bytes] = {}  # as first read, so that what runs is what was fingerprinted
        self.digests: dict[Path, str] = {}
        self.uses: dict[Path, set[Path]] = {}
        self.files_run: set[Path] = set()
        self.imports_noted: set[tuple[Path, str]] = set()
        self.builtins = vars(builtins) | {"__import__": self._import}
        self._usual_path: list[str] | None = None  # sys.path, while a file of ours is being run
        self._neighbours: dict[str, bool] = {}

        for module in [module for module in sys.modules if module.partition(".")[0] == name]:
            del sys.modules[module]
        invalidate_caches()
        sys.modules[name] = module_from_spec(ModuleSpec(name, None, is_package=True))
        sys.modules[name].__path__ = self.search
        folders[name] = self

    def follow(self, path: Path) -> UserCode:
        """Read a module, and those that it may import."""
        if path not in self.uses:
            self.uses[path] = set()
            if path.suffix == ".py" and path.is_file():
                self.sources[path] = path.read_bytes()
                self.digests[path] = digest_of(self.sources[path])
                self._scan(path)
            else:
                self.digests[path] = digest_of_file(path)
        return UserCode(self, path)

    def run(self, path: Path) -> ModuleType:
        """The module of a file in this folder. What it adds to sys.path serves this folder alone."""
        name = f"{self.name}.{path.stem.replace('.', '_')}"
        self.files_run.add(path)
        if name not in sys.modules:
            spec: Any = spec_from_file_location(name, path, loader=Loader(self, name, path))
            sys.modules[name] = module = module_from_spec(spec)
            outer, self._usual_path = self._usual_path, list(sys.path)
            try:
                spec.loader.exec_module(module)
            except BaseException:
                sys.modules.pop(name, None)
                raise
            finally:
                added = self._adopt_search_path()
                sys.path[:] = [entry for entry in sys.path if entry not in added]
                self._usual_path = outer
        return sys.modules[name]

    def has_neighbour(self, top: str) -> bool:
        """Whether `import top` means a module of this folder's. One that the calling program imported stays shared."""
        if scanning.is_reserved(top):
            return False
        self._adopt_search_path()
        if top not in self._neighbours:
            spec = scanning.find_neighbour(top, self.search)
            held = sys.modules.get(top)
            is_held = held is not None and held.__name__ == top and _same_file(held, spec)
            self._neighbours[top] = spec is not None and not is_held
        return self._neighbours[top]

    def lend(self, name: str) -> None:
        """Let a module of ours go by its plain name until `take_back_names`. Pickle looks for it there."""
        if package := name.rpartition(".")[0]:
            self.lend(package)
        module = import_module(f"{self.name}.{name}")
        _displaced.setdefault(name, sys.modules.get(name))
        sys.modules[name] = module

    def _import(
        self,
        name: str,
        globals: Names = None,
        locals: Names = None,
        fromlist: Sequence[str] | None = (),
        level: int = 0,
    ) -> ModuleType:
        top = name.partition(".")[0]
        imports_itself = globals is not None and globals.get("__name__") == f"{self.name}.{top}"
        if level or not self.has_neighbour(top) or (imports_itself and scanning.find_elsewhere(top)):
            return builtins.__import__(name, globals, locals, fromlist, level)
        module = builtins.__import__(f"{self.name}.{name}", globals, locals, fromlist)
        self.lend(name)
        if importer := sys._getframe(1).f_globals.get(MARK):
            importer.note_import(name)
        return module if fromlist else sys.modules[top]

    def _adopt_search_path(self) -> list[str]:
        """The entries that the running file has added to sys.path."""
        if self._usual_path is None:
            return []
        added = [entry for entry in sys.path if entry not in self._usual_path and is_users(Path(entry).resolve())]
        for entry in added:
            if (folder := str(Path(entry).resolve())) not in self.search:
                self.search.append(folder)
                self._neighbours.clear()
                for path in list(self.sources):  # more of their imports may now be found
                    self._scan(path)
        return added

    def _scan(self, path: Path) -> None:
        for imported in scanning.imported_files(path, self.sources[path], self.search):
            UserCode(self, path).note_module(imported)


class Loader(SourceFileLoader):
    def __init__(self, folder: Folder, name: str, path: Path) -> None:
        super().__init__(name, str(path))
        self.code = folder.follow(path)

    def get_code(self, name: str) -> CodeType:
        """Never from __pycache__, which misses an edit made within a second."""
        return compile(self.code.folder.sources[self.code.path], self.path, "exec", dont_inherit=True)

    def exec_module(self, module: ModuleType) -> None:
        vars(module).update({"__builtins__": self.code.folder.builtins, MARK: self.code})
        super().exec_module(module)


def code_at(path: Path) -> UserCode:
    """If anything that the file used has changed, its folder starts afresh."""
    path = path.resolve()
    name = PREFIX + hashlib.sha256(bytes(path.parent)).hexdigest()[:12]
    with lock:
        invalidate_caches()
        if name not in folders or folders[name].follow(path).is_stale():
            Folder(name, [str(path.parent)])
        return folders[name].follow(path)


def take_back_names() -> None:
    """Call it when a user's code returns, or the next user's would find this one's modules."""
    for name in list(_displaced):
        if earlier := _displaced.pop(name, None):
            sys.modules[name] = earlier
        else:
            sys.modules.pop(name, None)


def _same_file(module: ModuleType, spec: ModuleSpec | None) -> bool:
    file = getattr(module, "__file__", None)
    return bool(file and spec and spec.origin and Path(file).resolve() == Path(spec.origin).resolve())
