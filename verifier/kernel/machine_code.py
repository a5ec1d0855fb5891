"""From LLVM IR to addresses that can be called.

A library is the same for every model, so it is optimised and cached. A model's own code is not optimised, since that
takes longer than it saves: it does little besides calling the libraries.
"""

from __future__ import annotations

import ctypes
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import cache, partial
from pathlib import Path
from types import ModuleType
from typing import Any

import llvmlite  # type: ignore[import-untyped]
import llvmlite.binding as llvm  # type: ignore[import-untyped]

from verifier.kernel.assembler import Assembler, Routine
from verifier.kernel.cache import cached
from verifier.kernel.language import Kernel, symbol_of

_libraries: dict[str, Any] = {}  # by the name of each module in them; they stay loaded for the life of the process


def _target(level: int) -> Any:
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    return llvm.Target.from_default_triple().create_target_machine(opt=level, jit=True)


def _parsed(text: str, target: Any) -> Any:
    module = llvm.parse_assembly(text)
    module.triple, module.data_layout = target.triple, str(target.target_data)
    module.verify()
    return module


def load_library(*modules: ModuleType) -> None:
    """Loads the functions of these modules. They may use no other kernel source than this package's."""
    if modules[0].__name__ in _libraries:
        return
    files = [*sorted(Path(__file__).parent.glob("*.py")), *(Path(str(module.__file__)) for module in modules)]
    numbers = {each.__name__: [x for x in vars(each).values() if type(x) is int] for each in modules}  # imported too
    versions = f"{llvmlite.__version__} {llvm.get_process_triple()} {numbers}"
    code = cached(b"\0".join([versions.encode(), *(file.read_bytes() for file in files)]), lambda: _built(modules))
    engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), _target(0))
    engine.add_object_file(llvm.ObjectFileRef.from_data(code))
    engine.finalize_object()
    _libraries.update(dict.fromkeys((module.__name__ for module in modules), engine))


def _built(modules: Iterable[ModuleType]) -> bytes:
    from verifier.kernel.lowering import functions_of, lowered

    target = _target(2)
    functions = (each for module in modules for each in functions_of(module) if not each.__name__.startswith("_"))
    module = _parsed(lowered(functions), target)
    options = llvm.create_pipeline_tuning_options(2)
    options.loop_vectorization = options.slp_vectorization = options.loop_unrolling = False  # the loops are short
    passes = llvm.create_pass_builder(target, options)
    passes.getModulePassManager().run(module, passes)
    code: bytes = target.emit_object(module)
    return code


@cache
def code_of(function: Kernel) -> int:
    """The address of a function whose library is loaded."""
    address: int = _libraries[function.__module__].get_function_address(symbol_of(function))
    assert address, f"{symbol_of(function)} is not in its library"
    return address


def plain_function(function: Kernel) -> Callable[..., int]:
    """Lets Python call a function that needs no `own`, and so no runtime."""
    kind = ctypes.CFUNCTYPE(*[ctypes.c_int64] * (function.__code__.co_argcount + 2))
    return partial(kind(code_of(function)), 0)


@cache
def _by_address(function: Kernel) -> str:
    """LLVM compiles a call to an address four times as fast as a call to a name."""
    return f"inttoptr (i64 {code_of(function)} to ptr)"


def model_assembler() -> Assembler:
    return Assembler(_by_address)


def _compiled(text: str) -> Any:
    target = _target(0)
    engine = llvm.create_mcjit_compiler(_parsed(text, target), target)
    engine.finalize_object()
    return engine


class ModelCode:
    """The routines of one assembler. Their addresses are valid while this object lives."""

    def __init__(self, out: Assembler, meanwhile: Callable[[], object] = lambda: None) -> None:
        """LLVM works on another thread, and leaves Python free for `meanwhile`."""
        text = out.module()
        with ThreadPoolExecutor(1) as pool:
            engine = pool.submit(_compiled, text)
            meanwhile()
        self._engine = engine.result()

    def address(self, routine: Routine) -> int:
        assert routine.is_exported
        address: int = self._engine.get_function_address(routine.name)
        return address
