"""Gives the expressions of rows.go their libraries and their operands."""

import importlib
import io
import sys

import numpy as np

libraries = ["NumPy"]
for library, module, alias in [
    ("bottleneck", "bottleneck", "bn"),
    ("numbagg", "numbagg", "numbagg"),
    ("numexpr", "numexpr", "numexpr"),
    ("pandas", "pandas", "pd"),
    ("Polars", "polars", "pl"),
    ("PyTorch", "torch", "torch"),
    ("SciPy", "scipy.signal", "signal"),
]:
    try:
        globals()[alias] = importlib.import_module(module)
        libraries.append(library)
    except ImportError:
        pass


def receive(size):
    files = io.BytesIO(sys.stdin.buffer.read(size))
    a, b, gaps, keys, edges = (np.load(files) for _ in range(5))
    out, generator = np.zeros_like(a), np.random.default_rng(1)
    times = np.cumsum(keys + 1)
    # The data frames hold each lane as a contiguous column.
    if "pandas" in libraries:
        frame = pd.DataFrame(np.asfortranarray(a))
        timed_frame = frame.set_axis(pd.to_datetime(times))
    if "Polars" in libraries:
        table, gapped = (pl.DataFrame(np.asfortranarray(x), orient="row", nan_to_null=True) for x in (a, gaps))
        each, timed_table = pl.all(), table.with_columns(t=pl.Series(times))
    if "PyTorch" in libraries:
        tensor, key_tensor = torch.from_numpy(a), torch.from_numpy(keys)
    globals().update(locals())
    return libraries
