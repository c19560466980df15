"""Three shortcuts through Numba's private steps. Import it only if `internals.TAKES_SHORTCUTS`.

A kernel that only other kernels call would be optimised and made machine code, and then both again in
each caller, at every level. Its own code is never run, so we keep just what its callers link.

Such a kernel would also be compiled again for each caller that has other options, in case it inherits them. Ours
state all their own, so one version serves every caller.

Before it loads cached code, Numba imports all that it would need to compile, which takes a third of a
short command. Kernels call none of it, and the compiler imports it for itself.
"""

from typing import Any

from llvmlite import ir
from numba.core.base import BaseContext
from numba.core.caching import FunctionCache
from numba.core.codegen import Codegen, CodeLibrary, JITCodeLibrary
from numba.core.compiler import Compiler
from numba.core.dispatcher import Dispatcher
from numba.core.typing.templates import builtin_registry


class _NoMachineCode:
    def __init__(self, codegen: Codegen) -> None:
        self._codegen = codegen

    def __getattr__(self, name: str) -> object:
        return getattr(self._codegen, name)

    def set_env(self, name: str, env: object) -> None:
        pass


class _LinkedOnly(JITCodeLibrary):
    def add_ir_module(self, module: ir.Module) -> None:
        for function in module.functions:  # a kernel that is not forced inline must stay a call
            if "oddsmith" in function.name and function.blocks and "alwaysinline" not in function.attributes:
                function.attributes.add("noinline")
        super().add_ir_module(module)

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


class CalleeCompiler(Compiler):
    def __init__(self, typing: object, target: BaseContext, library: CodeLibrary | None, *rest: object) -> None:
        if library is None:
            library = _LinkedOnly(_NoMachineCode(target.codegen()), "callee")
        super().__init__(typing, target, library, *rest)


class _ForAnyCaller(dict[object, object]):
    """Numba's keys for the versions of a kernel end with the caller's options."""

    def __getitem__(self, key: Any) -> object:
        return super().__getitem__(key[:-1])

    def __setitem__(self, key: Any, version: object) -> None:
        super().__setitem__(key[:-1], version)


def share_among_callers() -> None:
    """For the overload that was declared last."""
    builtin_registry.functions[-1]._impl_cache = _ForAnyCaller()


class _QuickCache(FunctionCache):
    def load_overload(self, signature: object, context: BaseContext) -> object:
        with self._guard_against_spurious_io_errors():
            return self._load_overload(signature, context)


def enable_caching(dispatcher: Dispatcher) -> None:
    dispatcher._cache = _QuickCache(dispatcher.py_func)  # type: ignore[attr-defined]
