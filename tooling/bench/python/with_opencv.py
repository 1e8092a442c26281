"""The edge detector's steps in OpenCV. It is given the thresholds, which Lanewise's detector works out."""

import sys

from serve import serve, starting

with starting():
    import cv2
    import numpy

cv2.setNumThreads(int(sys.argv[1]))


def canny(width, height, low, high, rgba, edges):
    rgba = rgba.view(numpy.uint8).reshape(height, width, 4)
    edges = edges.view(numpy.uint8).reshape(height, width)
    grey, blurred = numpy.empty_like(edges), numpy.empty_like(edges)
    # Ours are the least squared lengths that pass, and OpenCV's are lengths that a gradient must exceed.
    thresholds = [(strength - 0.5) ** 0.5 for strength in (low, high)]

    def step():
        cv2.cvtColor(rgba, cv2.COLOR_RGBA2GRAY, grey)
        cv2.GaussianBlur(grey, (9, 9), 2**0.5, blurred, borderType=cv2.BORDER_REPLICATE)
        return {"edges": cv2.Canny(blurred, *thresholds, edges, L2gradient=True)}

    return step


serve(
    f"OpenCV {cv2.__version__}, {cv2.getNumThreads()} threads",
    {"canny": canny},
    upload=lambda array: array,
    download=lambda array: array,
    wait=lambda: None,
)
