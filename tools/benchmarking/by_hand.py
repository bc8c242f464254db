"""What one would write in numpy: `by_hand.py matmul|attention OUT.npy IN.npy...`."""

import sys

import numpy as np

if __name__ == "__main__":
    kernel, output, *paths = sys.argv[1:]
    inputs = [np.load(path) for path in paths]
    if kernel == "matmul":
        result = inputs[0] @ inputs[1]
    else:
        q, k, v = inputs
        scores = (q * np.float32(0.125)) @ k.swapaxes(-1, -2)
        scores -= scores.max(axis=-1, keepdims=True)
        np.exp(scores, out=scores)
        result = scores @ v / scores.sum(axis=-1, keepdims=True)
    np.save(output, result)
