"""Optional dependencies."""

from importlib.util import find_spec

from oddsmith.core.errors import InputError


def missing_extra(extra: str, *modules: str) -> str | None:
    """What to install, if any of the modules is absent."""
    absent = [module for module in modules if find_spec(module) is None]
    return f'it needs {absent[0]}, from the extra {extra} (in a clone, pip install ".[{extra}]")' if absent else None


def require_extra(what: str, extra: str, *modules: str) -> None:
    if reason := missing_extra(extra, *modules):
        raise InputError(f"{what} cannot run: {reason}.")
