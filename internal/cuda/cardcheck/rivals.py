"""Times PyTorch and CuPy, where installed, on the scans of package gpu's benchmarks.

Each line is the library, the benchmark's name, and nanoseconds a call.
"""

import time

ELEMENTS = 1 << 28
COLUMNS = (4, 64, 1024, 16384)
SECONDS = 0.2  # of calls in one measurement
TOO_SLOW = 2  # seconds; after such a first call there is no second


def nanoseconds(call, wait):
    def timed(calls):
        wait()
        start = time.perf_counter()
        for _ in range(calls):
            call()
        wait()
        return (time.perf_counter() - start) / calls

    first = timed(1)
    return 1e9 * (first if first > TOO_SLOW else timed(max(1, int(SECONDS / first))))


def torch_scans():
    import torch

    a = torch.arange(ELEMENTS, dtype=torch.float32, device="cuda")
    scans = {"CumSum": torch.cumsum, "CumMax": torch.cummax, "LogCumSumExp": torch.logcumsumexp}
    return a, scans, torch.cuda.synchronize


def cupy_scans():
    import cupy

    def cumsum(a, _axis):  # it is timed on one lane only
        return cupy.cumsum(a)

    return cupy.arange(ELEMENTS, dtype=cupy.float32), {"CumSum": cumsum}, cupy.cuda.Device().synchronize


def report(library, load, columns):
    try:
        a, scans, wait = load()
    except Exception as reason:  # not installed, or built without CUDA
        print(f"# no {library}: {reason}")
        return
    for scan in scans.values():
        scan(a[:1024], 0)  # loads its kernels
    # The tallest tables come last: they may take until the time limit.
    cases = [("lane", a)] + [(f"cols={n}/axis=0", a.reshape(-1, n)) for n in reversed(columns)]
    for case, table in cases:
        for name, scan in scans.items():
            print(library, f"{name}/float32/{case}", round(nanoseconds(lambda: scan(table, 0), wait)), flush=True)


if __name__ == "__main__":
    report("CuPy", cupy_scans, ())
    report("PyTorch", torch_scans, COLUMNS)
