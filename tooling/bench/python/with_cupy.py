"""The workloads in CuPy: its library routine where it has one, else one fused elementwise kernel."""

import os
import sys

from serve import serve, starting

# The other peers compute in full f32.
os.environ.update(CUPY_TF32="0", NVIDIA_TF32_OVERRIDE="0")

with starting():
    import cupy
    import cupyx.scipy.ndimage
    import cupyx.scipy.sparse

    cupy.cuda.Device(int(sys.argv[1])).use()
    cupy.zeros(1)

NORMAL = """
__device__ float normal_below(float d) {
  float k = 1.0f / (1.0f + 0.2316419f * fabsf(d));
  float series =
      k * (0.31938153f + k * (-0.356563782f + k * (1.781477937f + k * (-1.821255978f + k * 1.330274429f))));
  float tail = 0.3989422804f * expf(-0.5f * d * d) * series;
  return d > 0 ? 1.0f - tail : tail;
}"""


def saxpy(n, a, x, y):
    fused = cupy.ElementwiseKernel("float32 a, float32 x", "float32 y", "y += a * x", "saxpy")
    return lambda: {"y": fused(cupy.float32(a), x, y)}


def mandelbrot(width, height, limit, steps):
    fused = cupy.ElementwiseKernel(
        "int32 width, int32 height, int32 limit",
        "int32 steps",
        """
        int place = i, count = 0;
        float cx = -2.0f + 3.0f * (place % width) / width, cy = -1.5f + 3.0f * (place / width) / height;
        float x = 0, y = 0;
        while (count < limit && x * x + y * y <= 4.0f) {
          float next = x * x - y * y + cx;
          y = 2.0f * x * y + cy;
          x = next;
          count++;
        }
        steps = count""",
        "mandelbrot",
    )
    sizes = [cupy.int32(value) for value in (width, height, limit)]
    return lambda: {"steps": fused(*sizes, steps)}


def black_scholes(n, rate, volatility, spot, strike, years, call, put):
    fused = cupy.ElementwiseKernel(
        "float32 rate, float32 volatility, float32 s, float32 x, float32 t",
        "float32 call, float32 put",
        """
        float spread = volatility * sqrtf(t);
        float d1 = (logf(s / x) + (rate + 0.5f * volatility * volatility) * t) / spread;
        float n1 = normal_below(d1), n2 = normal_below(d1 - spread);
        float discounted = x * expf(-rate * t);
        call = s * n1 - discounted * n2;
        put = discounted * (1.0f - n2) - s * (1.0f - n1)""",
        "black_scholes",
        preamble=NORMAL,
    )
    scalars = cupy.float32(rate), cupy.float32(volatility)
    return lambda: dict(zip(("call", "put"), fused(*scalars, spot, strike, years, call, put)))


def n_body(n, softening, x, y, z, mass, ax, ay, az):
    fused = cupy.ElementwiseKernel(
        "int32 count, float32 softening, raw float32 x, raw float32 y, raw float32 z, raw float32 mass",
        "float32 ax, float32 ay, float32 az",
        """
        float px = x[i], py = y[i], pz = z[i], sx = 0, sy = 0, sz = 0;
        for (int j = 0; j < count; j++) {
          float dx = x[j] - px, dy = y[j] - py, dz = z[j] - pz;
          float inverse = rsqrtf(dx * dx + dy * dy + dz * dz + softening);
          float pull = mass[j] * inverse * inverse * inverse;
          sx += dx * pull;
          sy += dy * pull;
          sz += dz * pull;
        }
        ax = sx;
        ay = sy;
        az = sz""",
        "n_body",
    )
    scalars = cupy.int32(n), cupy.float32(softening)
    return lambda: dict(zip(("ax", "ay", "az"), fused(*scalars, x, y, z, mass, ax, ay, az)))


def blur(width, height, weights, image, blurred):
    weights, image, blurred = weights.reshape(5, 5), image.reshape(height, width), blurred.reshape(height, width)
    return lambda: {"blurred": cupyx.scipy.ndimage.correlate(image, weights, output=blurred, mode="nearest")}


def matmul(n, a, b, product):
    a, b = a.reshape(n, n), b.reshape(n, n)
    return lambda: {"product": a @ b}


def any_matmul(m, n, k, a, b, product):
    a, b = a.reshape(m, k), b.reshape(k, n)
    return lambda: {"product": a @ b}


def reduction(n, x, sums):
    rows = x.reshape(-1, 256)
    return lambda: {"sums": rows.sum(axis=1)}


def histogram(n, values, bins):
    return lambda: {"bins": cupy.bincount(values, minlength=256)}


def csr(rows, starts, columns, values, x, y):
    matrix = cupyx.scipy.sparse.csr_matrix((values, columns, starts), shape=(rows, rows))
    matrix.sum_duplicates()
    return lambda: {"y": matrix @ x}


serve(
    f"CuPy {cupy.__version__}",
    {
        "saxpy": saxpy,
        "mandelbrot": mandelbrot,
        "black-scholes": black_scholes,
        "n-body": n_body,
        "blur": blur,
        "matmul-16x16": matmul,
        "matmul": any_matmul,
        "matmul-f64": any_matmul,
        "reduction": reduction,
        "histogram": histogram,
        "csr": csr,
    },
    upload=cupy.asarray,
    download=cupy.asnumpy,
    wait=cupy.cuda.runtime.deviceSynchronize,
)
