"""The two inner loops of 8-bit matrix multiplication, as vector instructions that numba compiles.

torch's own 8-bit operations either need AVX-512, or are deprecated. See `int8.py` for the method and the layouts.
"""

from typing import Any

import numba
import numpy as np
from llvmlite import binding, ir
from numba.core import cgutils
from numba.extending import intrinsic

import core.index.jit  # noqa: F401  (it chooses numba's cache folder)

BLOCK = 64  # inputs that are rotated together, and share a scale
ROWS = 8  # tokens that are multiplied at once
LANES = 8  # outputs in one vector register
ZERO = 64  # what an input of 0 is stored as: the instruction needs one unsigned side
LARGEST = 63  # an input's distance from ZERO

_F32, _I8, _I16, _I32, _I64 = ir.FloatType(), *map(ir.IntType, (8, 16, 32, 64))
_PREFETCH_BYTES = 2048
_ONLY_PRANGE = {"prange": True, "numpy": False, "comprehension": False, "setitem": False, "fusion": False}
_intrinsic: Any = intrinsic  # its type hints count an argument that numba passes itself


def is_supported() -> bool:
    return bool(binding.get_host_cpu_features().get("avx2"))


class _Emitter:
    """Writes LLVM's vector instructions, on the raw data of an intrinsic's array arguments."""

    def __init__(self, context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        self.builder = builder
        self.arguments = [
            context.make_array(kind)(context, builder, value).data if isinstance(kind, numba.types.Array) else value
            for kind, value in zip(signature.args, arguments, strict=True)
        ]

    def at(self, pointer: Any, offset: Any, times: int = 1) -> Any:
        """Return `pointer` advanced by `offset * times` elements."""
        return self.builder.gep(
            pointer, [self.builder.mul(_I64(offset) if type(offset) is int else offset, _I64(times))]
        )

    def load(self, pointer: Any, kind: Any) -> Any:
        return self.builder.load(self.builder.bitcast(pointer, kind.as_pointer()), align=1)

    def store(self, pointer: Any, value: Any) -> None:
        self.builder.store(value, self.builder.bitcast(pointer, value.type.as_pointer()), align=1)

    def repeat(self, value: Any, count: int) -> Any:
        vector = self.builder.insert_element(ir.VectorType(value.type, count)(None), value, _I32(0))
        return self.shuffle(vector, [0] * count)

    def shuffle(self, vector: Any, order: list[int]) -> Any:
        return self.builder.shuffle_vector(vector, vector, ir.VectorType(_I32, len(order))(order))

    def call(self, name: str, returns: Any, *arguments: Any) -> Any:
        kind = ir.FunctionType(returns, [one.type for one in arguments])
        return self.builder.call(cgutils.get_or_insert_function(self.builder.module, kind, f"llvm.{name}"), arguments)


@_intrinsic  # type: ignore[untyped-decorator]
def _quantise_block(_: Any, values: Any, source: Any, inputs: Any, scales: Any, target: Any) -> Any:
    """Rotate block number `source` of `values`, and store it as block number `target` of `inputs` and `scales`."""

    def emit(*given: Any) -> None:
        e, floats = _Emitter(*given), ir.VectorType(_F32, BLOCK)
        b, (values, source, inputs, scales, target) = e.builder, e.arguments
        x = e.load(e.at(values, source, BLOCK), floats)
        for bit in (1, 2, 4, 8, 16, 32):  # the fast Walsh-Hadamard transform
            signs = floats([-1.0 if at & bit else 1.0 for at in range(BLOCK)])
            x = b.fadd(b.fmul(x, signs), e.shuffle(x, [at ^ bit for at in range(BLOCK)]))
        sizes = b.bitcast(e.call("fabs.v64f32", floats, x), ir.VectorType(_I32, BLOCK))  # integers sort alike
        largest = b.bitcast(e.call("vector.reduce.smax.v64i32", _I32, sizes), _F32)
        scale = b.fadd(b.fdiv(largest, _F32(LARGEST)), _F32(1e-30))
        x = b.fadd(b.fmul(x, e.repeat(b.fdiv(_F32(1), scale), BLOCK)), floats([ZERO + 0.5] * BLOCK))
        e.store(e.at(inputs, target, BLOCK), b.trunc(b.fptosi(x, sizes.type), ir.VectorType(_I8, BLOCK)))
        e.store(e.at(scales, target), scale)

    return numba.void(values, source, inputs, scales, target), emit


@_intrinsic  # type: ignore[untyped-decorator]
def _multiply_tile(_: Any, inputs: Any, scales: Any, group: Any, weights: Any, sums: Any, panel: Any, blocks: Any,
                   out: Any, at: Any, width: Any) -> Any:  # fmt: skip
    """Multiply a group of ROWS tokens by a panel of LANES outputs, and write the tile into `out`, from `at`."""

    def emit(*given: Any) -> None:
        e = _Emitter(*given)
        b, (inputs, scales, group, weights, sums, panel, blocks, out, at, width) = e.builder, e.arguments
        bytes_, shorts, ints, floats = map(ir.VectorType, (_I8, _I16, _I32, _F32), (32, 16, LANES, LANES))
        totals = [cgutils.alloca_once_value(b, floats(None)) for _ in range(ROWS)]
        with cgutils.for_range(b, blocks) as loop:
            own, theirs = (b.add(b.mul(one, blocks), loop.index) for one in (group, panel))
            x, w = e.at(inputs, own, ROWS * BLOCK), e.at(weights, theirs, LANES * BLOCK)
            weight_sums = b.sext(e.load(e.at(sums, theirs, LANES), ir.VectorType(_I16, LANES)), ints)
            exact = [cgutils.alloca_once_value(b, b.mul(weight_sums, ints([-ZERO] * LANES))) for _ in range(ROWS)]
            with cgutils.for_range(b, _I64(BLOCK // 16)) as part:  # 16 inputs at a time
                x16, w16 = e.at(x, part.index, 16), e.at(w, part.index, 16 * LANES)
                for ahead in (_PREFETCH_BYTES, _PREFETCH_BYTES + 64):
                    e.call("prefetch.p0", ir.VoidType(), e.at(w16, ahead), _I32(0), _I32(3), _I32(1))
                fours = [e.load(e.at(w16, 32 * four), bytes_) for four in range(4)]
                for row in range(ROWS):
                    partial = shorts(None)
                    for four, four_weights in enumerate(fours):
                        four_inputs = b.bitcast(
                            e.repeat(e.load(e.at(x16, row * BLOCK + 4 * four), _I32), LANES), bytes_
                        )
                        partial = b.add(partial, e.call("x86.avx2.pmadd.ub.sw", shorts, four_inputs, four_weights))
                    widened = e.call("x86.avx2.pmadd.wd", ints, partial, shorts([1] * 16))
                    b.store(b.add(b.load(exact[row]), widened), exact[row])
            for row in range(ROWS):
                scale = e.repeat(e.load(e.at(e.at(scales, own, ROWS), row), _F32), LANES)
                terms = (b.sitofp(b.load(exact[row]), floats), scale, b.load(totals[row]))
                b.store(e.call("fmuladd.v8f32", floats, *terms), totals[row])
        for row in range(ROWS):
            e.store(e.at(e.at(out, at), width, row), b.load(totals[row]))

    return numba.void(inputs, scales, group, weights, sums, panel, blocks, out, at, width), emit


@numba.njit(cache=True, nogil=True, parallel=_ONLY_PRANGE)  # type: ignore[call-overload, untyped-decorator]
def multiply(values: Any, weights: Any, sums: Any, weight_scales: Any) -> Any:
    """Return `values` (tokens, inputs) times the packed weights, as (tokens, outputs)."""
    tokens, (panels, blocks) = len(values), sums.shape[:2]
    groups, width = -(-tokens // ROWS), panels * LANES
    inputs = np.zeros((groups, blocks, ROWS, BLOCK), np.uint8)
    scales = np.zeros((groups, blocks, ROWS), np.float32)
    for token in range(tokens):
        for block in range(blocks):
            target = (token // ROWS * blocks + block) * ROWS + token % ROWS
            _quantise_block(values, token * blocks + block, inputs, scales, target)
    out = np.empty((groups * ROWS, width), np.float32)
    most = max(1, 4096 // (blocks * ROWS))  # groups whose inputs stay in a core's cache
    for first in range(0, groups, most):
        for unsigned in numba.prange(panels):
            panel = np.int64(unsigned)
            for group in range(first, min(first + most, groups)):
                at = group * ROWS * width + panel * LANES
                _multiply_tile(inputs, scales, group, weights, sums, panel, blocks, out, at, width)
    result = out[:tokens]
    for token in range(tokens):
        for output in range(width):
            result[token, output] *= weight_scales[output]
    return result
