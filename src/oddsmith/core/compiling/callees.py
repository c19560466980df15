"""Compiling a kernel that only other kernels call.

Numba would optimise it and make machine code of it, and then do both again in each caller, at every
level. Its own code is never run, so we keep just what its callers link, which takes far less time.
This leans on private steps, so it is done only with the release of Numba that it was tested on.
"""

from typing import Any

import numba
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler

TESTED = "0.68."


class _NoMachineCode:
    def __init__(self, codegen: Any) -> None:
        self._codegen = codegen

    def __getattr__(self, name: str) -> Any:
        return getattr(self._codegen, name)

    def set_env(self, name: str, env: object) -> None:
        pass


class _LinkedOnly(JITCodeLibrary):
    def add_ir_module(self, module: Any) -> None:
        for function in module.functions:  # a kernel that is not forced inline must stay a call
            if "oddsmith" in function.name and function.blocks and "alwaysinline" not in function.attributes:
                function.attributes.add("noinline")
        super().add_ir_module(module)

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


class CalleeCompiler(Compiler):
    def __init__(self, typing: Any, target: Any, library: Any, *rest: Any) -> None:
        if library is None and numba.__version__.startswith(TESTED):
            library = _LinkedOnly(_NoMachineCode(target.codegen()), "callee")
        super().__init__(typing, target, library, *rest)
