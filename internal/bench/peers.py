"""Prepares NumPy and PyTorch for the Go program beside this file.

An expression may use np, or torch and F; the arrays that Go has sent, in the
row's shape; and the functions here. use() gives the arrays their names.
"""

import functools
import sys

import numpy as np

try:
    import torch
except ImportError:
    torch = None

flat = {}


def receive(name, dtype, size):
    # NumPy's allocator asks for huge pages, and PyTorch's aligns to a cache line. Both get both.
    block = np.empty(size + 64, np.uint8)
    block = block[-block.ctypes.data % 64:][:size]
    sys.stdin.buffer.readinto(block)
    flat[name] = block.view(dtype)


def by_rows(combine, a, out):
    """Scans down the columns in memory order, which the built-in scans do not."""
    rows = zip(a, out)
    first, above = next(rows)
    above[...] = first
    for row, result in rows:
        above = combine(above, row, out=result)
    return out


def assign(out, a):
    out[...] = a
    return out


@functools.cache
def namespace(contestant, rows, cols):
    arrays = {name: a[: rows * cols].reshape(rows, cols) for name, a in flat.items()}
    arrays.update(perRow=flat["outLongs"][:rows], perColumn=flat["out"][:cols], weight=flat["b32"][:cols], ones=np.ones(rows))
    if contestant == "NumPy":
        return arrays
    tensors = {name: torch.from_numpy(a) for name, a in arrays.items()}
    return dict(tensors, F=torch.nn.functional)


def use(contestant, rows, cols):
    globals().update(namespace(contestant, rows, cols))


versions = {"NumPy": np.__version__}
if torch:
    versions["PyTorch"] = torch.__version__
    torch.set_grad_enabled(False)
