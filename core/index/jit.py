"""Compiles the engine's inner loops with numba, once, and keeps them on disk."""

import hashlib
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any, cast

import numba
import numpy as np
import platformdirs
from numpy.typing import NDArray

Ints = NDArray[np.int32]
Longs = NDArray[np.int64]
Bytes = NDArray[np.uint8]

# Every file of `core` that holds a kernel, a step, or a constant that one of those uses.
_COMPILED_FROM = ("index/*.py", "engines/markov/*.py", "tools/classes.py", "text/tokens.py", "style.py")


def _cache_folder() -> str:
    # numba notices a change in a kernel's own file, but not in the kernels and constants that it uses.
    core = Path(__file__).parents[1]
    sources = [path for pattern in _COMPILED_FROM for path in sorted(core.glob(pattern))]
    digest = hashlib.sha256(b"".join(path.read_bytes() for path in sources)).hexdigest()[:16]
    return str(Path(os.environ.get("NUMBA_CACHE_DIR") or platformdirs.user_cache_path("bray"), digest))


numba.config.CACHE_DIR = _cache_folder()  # type: ignore[attr-defined]
_njit: Any = numba.njit  # its type hints lack the options used here


def kernel[Function: Callable[..., Any]](function: Function) -> Function:
    """Compile a function that Python calls."""
    return cast(Function, _njit(cache=True, nogil=True, no_cfunc_wrapper=True)(function))


def step[Function: Callable[..., Any]](function: Function) -> Function:
    """Compile a helper that only compiled code calls. It may not allocate, so its arrays need no reference counts."""
    compiled = _njit(_nrt=False, no_cpython_wrapper=True, no_cfunc_wrapper=True, error_model="numpy")(function)
    # By default, numba compiles a step again for each width of integer and each constant that it is called with.
    template = compiled.get_call_template
    compiled.get_call_template = lambda given, named: template(tuple(map(_widened, given)), named)
    return cast(Function, compiled)


def _widened(kind: Any) -> Any:
    return numba.int64 if getattr(kind, "signed", False) else kind
