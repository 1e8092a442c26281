"""The workloads in PyTorch: its library routine where it has one, else torch.compile.

It has no loop that each element's data can end, so it has no Mandelbrot set.
"""

import os
import sys

from serve import serve, starting

# cuBLAS heeds this above what PyTorch asks for.
os.environ["NVIDIA_TF32_OVERRIDE"] = "0"

with starting():
    import torch

    DEVICE = torch.device("cuda", int(sys.argv[1]))
    torch.cuda.set_device(DEVICE)
    torch.zeros(1, device=DEVICE)

# The other peers compute in full f32.
torch.backends.cudnn.allow_tf32 = False
torch.backends.cuda.matmul.allow_tf32 = False
torch.set_grad_enabled(False)


@torch.compile
def prices(rate, volatility, spot, strike, years):
    spread = volatility * years.sqrt()
    d1 = ((spot / strike).log() + (rate + 0.5 * volatility * volatility) * years) / spread
    discounted = strike * (-rate * years).exp()
    call = spot * torch.special.ndtr(d1) - discounted * torch.special.ndtr(d1 - spread)
    return {"call": call, "put": call - spot + discounted}


@torch.compile
def accelerations(softening, x, y, z, mass):
    dx, dy, dz = (at[None, :] - at[:, None] for at in (x, y, z))
    pull = mass * (dx * dx + dy * dy + dz * dz + softening).rsqrt() ** 3
    return {"ax": (dx * pull).sum(1), "ay": (dy * pull).sum(1), "az": (dz * pull).sum(1)}


@torch.compile
def blurred_image(weights, image):
    height, width = image.shape
    padded = torch.nn.functional.pad(image[None], (2, 2, 2, 2), mode="replicate")[0]
    taps = (weights[5 * y + x] * padded[y : y + height, x : x + width] for y in range(5) for x in range(5))
    return {"blurred": sum(taps)}


def saxpy(n, a, x, y):
    return lambda: {"y": y.add_(x, alpha=a)}


def black_scholes(n, rate, volatility, spot, strike, years, call, put):
    return lambda: prices(rate, volatility, spot, strike, years)


def n_body(n, softening, x, y, z, mass, ax, ay, az):
    return lambda: accelerations(softening, x, y, z, mass)


def blur(width, height, weights, image, blurred):
    image = image.reshape(height, width)
    return lambda: blurred_image(weights, image)


def matmul(n, a, b, product):
    a, b = a.reshape(n, n), b.reshape(n, n)
    return lambda: {"product": a @ b}


def any_matmul(m, n, k, a, b, product):
    a, b = a.reshape(m, k), b.reshape(k, n)
    return lambda: {"product": a @ b}


def reduction(n, x, sums):
    rows = x.reshape(-1, 256)
    return lambda: {"sums": rows.sum(1)}


def histogram(n, values, bins):
    return lambda: {"bins": torch.bincount(values, minlength=256)}


def csr(rows, starts, columns, values, x, y):
    matrix = torch.sparse_csr_tensor(starts, columns, values, (rows, rows))
    return lambda: {"y": matrix @ x}


serve(
    f"PyTorch {torch.__version__}",
    {
        "saxpy": saxpy,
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
    upload=lambda array: torch.from_numpy(array).to(DEVICE),
    download=lambda tensor: tensor.cpu().numpy(),
    wait=torch.cuda.synchronize,
)
