"""Every use of numba's private parts, for things that it has no public way to do. Its version is bounded."""

from contextlib import suppress
from typing import Any

from llvmlite.binding import Linkage
from numba.core import caching, codegen, compiler

from .cache import cache_folder

# Otherwise each use of an array updates a reference count that all threads fight over.
NO_REFERENCE_COUNTS = {"_nrt": False}


def as_value(structure: Any) -> Any:
    """Return the value of a structure that an intrinsic has filled in."""
    return structure._getvalue()


class _StepLibrary(codegen.JITCodeLibrary):
    """A step's code, kept only to be linked into kernels."""

    def _optimize_final_module(self) -> None:
        self._shared_module = self._final_module.clone()
        for module, linkage in (
            (self._shared_module, Linkage.linkonce_odr),
            (self._final_module, Linkage.available_externally),  # no machine code is made for such a function
        ):
            for function in module.functions:
                if not function.is_declaration:
                    function.linkage = linkage


class StepCompiler(compiler.Compiler):
    """Leaves a step to be optimised inside its kernel. numba would do so again at each level of calls on the way."""

    def define_pipelines(self) -> Any:
        self.state.library = _StepLibrary(self.state.targetctx.codegen(), self.state.func_id.func_qualname)
        return super().define_pipelines()


class _Locator(caching.InTreeCacheLocator):
    def get_cache_path(self) -> str:
        return str(cache_folder())

    def get_source_stamp(self) -> int:
        return 0  # the folder's name stands for the sources

    def ensure_cache_path(self) -> None:
        """numba also tries a temporary file, which on Windows never returns from a folder that cannot be written."""
        cache_folder().mkdir(parents=True, exist_ok=True)


class _Files(caching.CompileResultCacheImpl):
    _locator_classes = [_Locator]  # noqa: RUF012


class _KernelCache(caching.FunctionCache):
    """A cache that is damaged or full costs a compilation, and nothing else."""

    _impl_class = _Files

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        try:
            return super().load_overload(sig, target_context)
        except Exception:  # unpickling a damaged file can raise anything
            with suppress(OSError):
                self.flush()
            return None

    def save_overload(self, sig: Any, data: Any) -> None:
        with suppress(Exception):
            super().save_overload(sig, data)


def keep_on_disk(dispatcher: Any) -> None:
    """Make a compiled function use `cache_folder`. If that cannot be written, each start compiles."""
    with suppress(RuntimeError):
        dispatcher._cache = _KernelCache(dispatcher.py_func)
