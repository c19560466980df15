"""One kernel as machine code, loaded from the cache where it can be. The cache never stops a kernel from running."""

import threading
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

import numba

from oddsmith.core import progress
from oddsmith.core.compiling import cache, elsewhere
from oddsmith.core.compiling.internals import TAKES_SHORTCUTS, event

if TYPE_CHECKING:
    from numba.core.dispatcher import Dispatcher

if TAKES_SHORTCUTS:
    from oddsmith.core.compiling import shortcuts


class MachineCode:
    """`folder` is this kernel's alone, or None if its code is not to be kept. `name` finds it in another process."""

    def __init__(
        self, function: Callable[..., object], options: dict[str, object], folder: Path | None, name: tuple[object, ...]
    ) -> None:
        self.name = name
        self.function = function
        self.options = options
        self.folder = folder if folder and cache.clear_if_damaged(folder) else None
        self.dispatcher = self._new_dispatcher()
        self.versions = 0  # of the machine code, one for each set of argument types met
        self.is_begun = False  # whether some thread has set about loading or compiling it
        self.first_compile = threading.Lock()

    def __call__(self, *args: object) -> object:
        if not self.versions:
            _notice.is_kept = self.folder is not None
            self._compile_elsewhere(args)
        try:
            return self.dispatcher(*args)
        except OSError:  # no kernel touches a file, so this is the cache: it is full, or cannot be read
            return self._call_without_cache(args)
        finally:
            if len(self.dispatcher.overloads) > self.versions:
                self._note_new_version()

    def compile(self, kinds: tuple[object, ...]) -> None:
        """For arguments of these Numba types."""
        self.dispatcher.compile(kinds)
        self._note_new_version()

    def _note_new_version(self) -> None:
        self.versions = len(self.dispatcher.overloads)
        if self.folder and self.dispatcher.stats.cache_misses:
            cache.seal(self.folder)

    def _compile_elsewhere(self, args: tuple[object, ...]) -> None:
        """If this thread has a compiler, and the kernel is not in the cache. Other threads wait for it too."""
        compiler = elsewhere.current.get()
        with self.first_compile:
            if compiler and self.folder and not self.is_begun and not cache.is_sealed(self.folder):
                _notice.on_start(None)
                compiler.compile((*self.name, self._kinds(args)))
            self.is_begun = True

    def _kinds(self, args: tuple[object, ...]) -> tuple[object, ...]:
        return tuple(map(self.dispatcher.typeof_pyval, args))

    def entry_point(self, args: tuple[object, ...]) -> Callable[..., object]:
        """The machine code for these arguments, which checks no types."""
        return self.dispatcher.get_overload(self._kinds(args))

    def _call_without_cache(self, args: tuple[object, ...]) -> object:
        progress.note(f"Compiled code cannot be kept in {cache.root()}. Free space there for a quicker start.")
        try:
            return self.dispatcher(*args)  # if only the saving failed, the code is ready
        except OSError:
            self.folder = None
            self.dispatcher = self._new_dispatcher()
            return self.dispatcher(*args)

    def _new_dispatcher(self) -> "Dispatcher":
        dispatcher = numba.njit(nogil=True, **self.options)(self.function)
        if self.folder is None:
            return dispatcher
        usual = numba.config.CACHE_DIR
        numba.config.CACHE_DIR = str(self.folder)
        try:
            if TAKES_SHORTCUTS:
                shortcuts.enable_caching(dispatcher)
            else:
                dispatcher.enable_caching()
        except RuntimeError:
            pass  # the folder is not writable after all
        finally:
            numba.config.CACHE_DIR = usual
        return dispatcher


class _CompileNotice(event.Listener):
    said = False
    is_kept = True  # whether the code that is being compiled will be cached

    def on_start(self, _: object) -> None:
        if not self.said:
            self.said = True
            later = "Later runs start at once." if self.is_kept else "It takes some seconds in every run."
            progress.note(f"Compiling for this machine. {later}")

    def on_end(self, _: object) -> None:
        pass


_notice = _CompileNotice()
event.register("numba:compile", _notice)
