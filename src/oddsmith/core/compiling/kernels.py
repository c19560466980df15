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
from numba import types
from numba.extending import overload, register_jitable

from oddsmith.core.compiling import cache
from oddsmith.core.compiling.dispatch import MachineCode
from oddsmith.core.compiling.internals import TAKES_SHORTCUTS, BaseTuple, infer_getattr, make_overload_method_template

AnyFunction = Callable[..., object]
Options = dict[str, object]  # of Numba's compiler
Shape = tuple["type | Shape", ...]  # the classes of some arguments; a tuple among them is its class and its own shape
Function = TypeVar("Function", bound=AnyFunction)
Class = TypeVar("Class", bound=type)
Record = TypeVar("Record")

_OPTIONS: Options = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
_CALLEE = {**_OPTIONS, "no_cpython_wrapper": True, "forceinline": False}
if TAKES_SHORTCUTS:
    from oddsmith.core.compiling.shortcuts import CalleeCompiler, share_among_callers

    _CALLEE["pipeline_class"] = CalleeCompiler
INLINED = {**_CALLEE, "forceinline": True}
_BOUNDS_CHECKED = {"boundscheck": True}  # for users' code, whose indices no test of ours has seen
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


def _wrap(function: Function, as_callee: Options) -> Function:
    runners: dict[Shape, AnyFunction] = {}

    @functools.wraps(function)
    def call(*args: object) -> object:
        if _has_plain_python(*map(type, args)):
            return function(*args)
        shape = _shape(args)
        runner = runners.get(shape)
        if runner is None:
            with _lock:
                runner = runners[shape] = runners.get(shape) or _runner(call, shape)
        try:
            return runner(*args)
        except Exception as error:
            if isinstance(runner, MachineCode):
                _explain(error, args)
            raise

    vars(call)["runners"] = runners
    _declare_callee(call, _signed_like(function, lambda *args: function), as_callee)
    return cast(Function, call)


def _declare_callee(called: AnyFunction, chooser: AnyFunction, options: Options) -> None:
    """Let kernels call it. `chooser` is given the types of the arguments, and returns the function to compile."""
    overload(called, strict=False, jit_options=options)(chooser)
    if TAKES_SHORTCUTS:
        share_among_callers()


class BoundKernel:
    """A kernel with its first arguments, to be called again and again. The rest must keep their types.

    Numba takes tens of microseconds to tell the types of NamedTuples. Here they are told once.
    """

    def __init__(self, function: AnyFunction, *args: object) -> None:
        self.function = function
        self.args = args
        self.run: AnyFunction | None = None

    def __getstate__(self) -> dict[str, object]:
        return vars(self) | {"run": None}

    def __call__(self, *rest: object) -> Any:
        if self.run is None:
            return self._first_call((*self.args, *rest))
        try:
            return self.run(*self.args, *rest)
        except Exception as error:
            if self.run is not self.function:
                _explain(error, self.args)
            raise

    def _first_call(self, args: tuple[object, ...]) -> object:
        answer = self.function(*args)  # it compiles
        runner = vars(self.function).get("runners", {}).get(_shape(args))
        self.run = runner.entry_point(args) if isinstance(runner, MachineCode) else self.function
        return answer


class _BoundMethods:
    def __init__(self, record: object) -> None:
        self.record = record

    def __reduce__(self) -> tuple[type, tuple[object]]:
        return _BoundMethods, (self.record,)

    def __getattr__(self, name: str) -> BoundKernel:
        if name.startswith("_"):  # such as `__deepcopy__`, which only asks
            raise AttributeError(name)
        method = BoundKernel(getattr(type(self.record), name), self.record)
        setattr(self, name, method)
        return method


def bound(record: Record) -> Record:
    """A compiled NamedTuple's methods, each as a `BoundKernel`. It is for loops in Python, and has no fields."""
    return cast(Record, _BoundMethods(record)) if is_compiled(record) else record


def compiled(cls: Class) -> Class:
    """Make each method of a NamedTuple a kernel, so that kernels can write `game.legal(state)`."""
    # Numba tells NamedTuples apart by name and fields alone, and would run the wrong one's code.
    fields = cast(Any, cls)._fields
    while _classes.setdefault((cls.__name__, fields), cls) is not cls:
        cls.__name__ = f"{cls.__name__}_{len(_classes)}"
    for name, member in list(vars(cls).items()):
        if inspect.isfunction(member) and not name.startswith("_"):
            add_method(cls, name, kernel(member))
    return cls


def interpreted(record: Record) -> Record:
    """A compiled NamedTuple whose methods run as Python. Only the very class that was compiled runs as machine code."""
    return _subclass_of(cast(type, type(record)))(*cast(tuple[object, ...], record))


@functools.cache
def _subclass_of(cls: type) -> type:
    return type(cls.__qualname__, (cls,), {})


def add_method(cls: type, name: str, method: AnyFunction) -> None:
    """Give a class a kernel as a method."""
    setattr(cls, name, method)
    key = _method_key(name, method)
    if key in _method_keys:
        return
    _method_keys.add(key)

    def body(self: types.BaseNamedTuple, *args: object) -> object:
        return getattr(self.instance_class, name).__wrapped__

    usual: Any = make_overload_method_template(BaseTuple, key, _signed_like(method, body), "never")

    class Template(usual):
        """Numba would keep one method of a name for all tuples, though a user's may take other arguments than ours."""

        def resolve(self, record: object, attribute: str) -> object:
            found = getattr(getattr(record, "instance_class", None), name, None) if attribute == name else None
            fits = inspect.isfunction(found) and _method_key(name, found) == key
            return super().resolve(record, key) if fits else None

    infer_getattr(Template)
    _declare_callee(body, body, _options_for(method, INLINED))


def _method_key(name: str, method: AnyFunction) -> str:
    """Methods with one key are typed and compiled alike."""
    parameters = [one.replace(annotation=one.empty) for one in inspect.signature(method).parameters.values()]
    return f"{name}{parameters}{_is_ours(method)}"


def _is_ours(function: AnyFunction) -> bool:
    return function.__module__.startswith("oddsmith.")


def _options_for(function: AnyFunction, usual: Options) -> Options:
    return usual if _is_ours(function) else usual | _BOUNDS_CHECKED


def _explain(error: Exception, args: tuple[object, ...]) -> None:
    """Compiled code can raise only fixed words. An argument with `_explain_failure` may raise better ones."""
    for arg in args:
        if explain_failure := getattr(type(arg), "_explain_failure", None):
            explain_failure(arg, error)
        elif isinstance(arg, tuple):
            _explain(error, arg)


def is_compiled(*args: object) -> bool:
    """Whether a kernel given these arguments runs at native speed."""
    return all(map(_can_compile, _flatten(_shape(args))))


def runs_as_machine_code(record: object) -> bool:
    """Whether its methods do."""
    return type(record) in _classes.values() and not numba.config.DISABLE_JIT


def _signed_like(model: AnyFunction, chooser: AnyFunction) -> AnyFunction:
    """Numba reads a call's parameters from the function that chooses its body."""
    vars(chooser)["__signature__"] = inspect.signature(model)
    return chooser


def _shape(args: tuple[object, ...]) -> Shape:
    return tuple([(type(arg), _shape(arg)) if isinstance(arg, tuple) else type(arg) for arg in args])


def _flatten(shape: Shape) -> Iterator[type]:
    for part in shape:
        if isinstance(part, tuple):
            yield from _flatten(part)
        else:
            yield part


def _can_compile(cls: type) -> bool:
    return cls is tuple or issubclass(cls, _NATIVE) or cls in _classes.values()


@functools.lru_cache(maxsize=4096)
def _has_plain_python(*classes: type) -> bool:
    """A game in plain Python calls kernels at every step, and should not wait for all its arguments' shapes."""
    return not all(map(_can_compile, classes))


def compile_into_cache(kernel: AnyFunction, shape: Shape, kinds: tuple[object, ...]) -> None:
    """For arguments of this shape and these Numba types."""
    cast(MachineCode, _runner(kernel, shape)).compile(kinds)


def _runner(kernel: AnyFunction, shape: Shape) -> AnyFunction:
    function = vars(kernel)["__wrapped__"]
    classes = set(_flatten(shape))
    if numba.config.DISABLE_JIT or not all(map(_can_compile, classes)):
        return function
    records = [cls for cls in classes if hasattr(cls, "_fields")]
    methods = [member for cls in records for member in vars(cls).values() if hasattr(member, "__wrapped__")]
    sources = [function, *records, *(method for method in methods if inspect.isfunction(method))]
    folder = cache.folder_for(source.__module__ for source in sources)
    if folder is not None:
        folder /= _name_of(function, shape)
    return MachineCode(function, _options_for(function, _OPTIONS), folder, name=(kernel, shape))


def _name_of(function: AnyFunction, shape: Shape) -> str:
    """Two processes that add different signatures to one cache index can mix them up, so each shape has its own."""
    return hashlib.sha256(f"{function.__module__}.{function.__qualname__}{shape}".encode()).hexdigest()[:12]
