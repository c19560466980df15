"""The project's one way to compile: `@kernel` for functions and `@compiled` for NamedTuple classes.

A kernel runs compiled when all its arguments can be, and as plain Python when one cannot, such as
a user's game or player. It takes positional arguments, releases the GIL and cannot allocate:
reference counting is off, because counting the arrays inside a game would cost more than playing it.
"""

import functools
import hashlib
import inspect
import threading
from collections.abc import Callable, Iterator
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core import event
from numba.core.types.containers import BaseTuple
from numba.core.typing import templates
from numba.extending import overload, register_jitable

from oddsmith.core import progress
from oddsmith.core.compiling import cache
from oddsmith.core.compiling.shortcuts import CalleeCompiler, enable_caching
from oddsmith.core.errors import InputError

Function = TypeVar("Function", bound=Callable[..., Any])
Class = TypeVar("Class", bound=type)

_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
_CALLEE = {**_OPTIONS, "no_cpython_wrapper": True, "pipeline_class": CalleeCompiler, "forceinline": False}
INLINED = {**_CALLEE, "forceinline": True}
_NATIVE = (int, float, np.ndarray, np.generic)

_classes: dict[tuple[str, tuple[str, ...]], type] = {}
_method_keys: set[str] = set()
_lock = threading.Lock()


def kernel(function: Function) -> Function:
    """Compile `function` on first use. Inside another kernel it is inlined."""
    return _wrap(function, INLINED)


def formula(function: Function) -> Function:
    """For arithmetic that kernels do on numbers and NumPy on whole arrays. Called from Python, it stays Python."""
    return cast(Function, register_jitable(**INLINED)(function))


def outlined_kernel(function: Function) -> Function:
    """A kernel that stays a real call, so that a hot loop has the registers to itself."""
    return _wrap(function, _CALLEE)


def _wrap(function: Function, as_callee: dict[str, Any]) -> Function:
    runners: dict[tuple[Any, ...], Callable[..., Any]] = {}

    @functools.wraps(function)
    def call(*args: Any) -> Any:
        if _has_plain_python(*map(type, args)):
            return function(*args)
        shape = _shape(args)
        runner = runners.get(shape)
        if runner is None:
            with _lock:
                runner = runners.setdefault(shape, _runner(function, shape))
        return runner(*args)

    overload(call, strict=False, jit_options=as_callee)(_signed_like(function, lambda *args: function))
    return cast(Function, call)


def compiled(cls: Class) -> Class:
    """Make each method of a NamedTuple a kernel, so that kernels can write `game.legal(state)`."""
    # Numba tells NamedTuples apart by name and fields alone, and would run the wrong one's code.
    key = (cls.__name__, cast(Any, cls)._fields)
    if _classes.setdefault(key, cls) is not cls:
        raise InputError(f"Two compiled classes are named {cls.__name__}. Rename one.")
    for name, member in list(vars(cls).items()):
        if inspect.isfunction(member) and not name.startswith("_"):
            add_method(cls, name, kernel(member))
    return cls


def add_method(cls: type, name: str, method: Callable[..., Any]) -> None:
    """Give a class a kernel as a method."""
    setattr(cls, name, method)
    key = name + _parameters(method)
    if key in _method_keys:
        return
    _method_keys.add(key)

    def body(self: Any, *args: Any) -> Any:
        return getattr(self.instance_class, name).__wrapped__

    usual: Any = templates.make_overload_method_template(BaseTuple, key, _signed_like(method, body), "never")

    class Template(usual):
        """Numba would keep one method of a name for all tuples, though a user's may take other arguments than ours."""

        def resolve(self, record: Any, attribute: str) -> Any:
            found = getattr(getattr(record, "instance_class", None), name, None) if attribute == name else None
            fits = inspect.isfunction(found) and name + _parameters(found) == key
            return super().resolve(record, key) if fits else None

    templates.infer_getattr(Template)
    overload(body, strict=False, jit_options=INLINED)(body)


def _parameters(method: Callable[..., Any]) -> str:
    return str([one.replace(annotation=one.empty) for one in inspect.signature(method).parameters.values()])


def is_compiled(*args: Any) -> bool:
    """Whether a kernel given these arguments runs at native speed."""
    return all(map(_can_compile, _flatten(_shape(args))))


def _signed_like(model: Callable[..., Any], chooser: Any) -> Any:
    """Numba reads a call's parameters from the function that chooses its body."""
    chooser.__signature__ = inspect.signature(model)
    return chooser


def _shape(args: tuple[Any, ...]) -> tuple[Any, ...]:
    return tuple([(type(arg), _shape(arg)) if isinstance(arg, tuple) else type(arg) for arg in args])


def _flatten(shape: tuple[Any, ...]) -> Iterator[type]:
    for part in shape:
        yield from _flatten(part) if isinstance(part, tuple) else [part]


def _can_compile(cls: type) -> bool:
    return cls is tuple or issubclass(cls, _NATIVE) or cls in _classes.values()


@functools.lru_cache(maxsize=4096)
def _has_plain_python(*classes: type) -> bool:
    """A game in plain Python calls kernels at every step, and should not wait for all its arguments' shapes."""
    return not all(map(_can_compile, classes))


def _runner(function: Callable[..., Any], shape: tuple[Any, ...]) -> Callable[..., Any]:
    classes = set(_flatten(shape))
    if numba.config.DISABLE_JIT or not all(map(_can_compile, classes)):
        return function
    dispatcher = numba.njit(nogil=True, **_OPTIONS)(function)
    records = [cls for cls in classes if hasattr(cls, "_fields")]
    methods = [member for cls in records for member in vars(cls).values() if hasattr(member, "__wrapped__")]
    sources = [function, *records, *(method for method in methods if inspect.isfunction(method))]
    folder = cache.folder_for(source.__module__ for source in sources)
    if folder is not None:
        usual, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder / _name_of(shape))
        try:
            enable_caching(dispatcher)
        except RuntimeError:
            pass  # the folder is not writable after all
        finally:
            numba.config.CACHE_DIR = usual
    return cast(Callable[..., Any], dispatcher)


def _name_of(shape: tuple[Any, ...]) -> str:
    """Two processes that add different signatures to one cache index can mix them up, so each shape has its own."""
    return hashlib.sha256(repr(shape).encode()).hexdigest()[:12]


class _CompileNotice(event.Listener):
    said = False

    def on_start(self, _: Any) -> None:
        if not self.said:
            self.said = True
            progress.note("Compiling for this machine. Later runs start at once.")

    def on_end(self, _: Any) -> None:
        pass


event.register("numba:compile", _CompileNotice())
