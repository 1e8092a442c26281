"""The matrix product and the elementwise chain in NumPy, where that is built on OpenBLAS."""

import os
import sys

from serve import serve, starting

os.environ["OPENBLAS_NUM_THREADS"] = sys.argv[1]

with starting():
    import numpy

    with open("/proc/self/maps") as maps:
        paths = [line.split()[-1] for line in maps if "libopenblas" in line or "libscipy_openblas" in line]
    if not paths:
        raise ImportError("this NumPy uses another BLAS")


def matmul(m, n, k, a, b, product):
    a, b, product = a.reshape(m, k), b.reshape(k, n), product.reshape(m, n)
    return lambda: {"product": numpy.matmul(a, b, out=product)}


def chain(a, b, c, y):
    return lambda: {"y": numpy.maximum((numpy.tanh(a * b + c) * 0.5 + numpy.abs(a - c)) * b - 0.25, 0)}


serve(
    f"NumPy {numpy.__version__} on {os.path.basename(paths[0])}, {sys.argv[1]} threads",
    {"matmul": matmul, "matmul-f64": matmul, "chain": chain},
    upload=lambda array: array,
    download=lambda array: array,
    wait=lambda: None,
)
