"""Blocks a model that PyTorch and IREE exported, and runs it before and after."""

from __future__ import annotations

import re
import sys
from collections import Counter
from pathlib import Path

import numpy as np

import dimopt

MODEL = Path(__file__).with_name("exported_mlp.mlir")
PIPELINE = "block-dynamic-dims,canonicalize,cse"


def computed_types(module: dimopt.Module) -> str:
    types = Counter(re.findall(r"outs\(\S+ : (tensor<\?[^>]*>)\)", module.to_text()))
    return ", ".join(f"{count} of {type_}" for type_, count in types.items())


def main() -> int:
    before = dimopt.parse(MODEL.read_bytes(), MODEL.name)
    after = before.run_pipeline(PIPELINE)
    print(f"dimopt --pass-pipeline={PIPELINE} examples/{MODEL.name}\n")
    for remark in before.run_pipeline("block-dynamic-dims", explain=True).remarks:
        print(remark.partition("\n")[0])
    print(f"\nComputations before: {computed_types(before)}")
    print(f"Computations after:  {computed_types(after)}\n")
    all_agree = True
    for batch in (8, 40):
        x = np.random.default_rng(batch).standard_normal((batch, 32)).astype(np.float16)
        [old], [new] = before.execute("main", x), after.execute("main", x)
        difference = float(np.abs(old - new).max())
        print(f"Batch of {batch}: {new.shape} results, largest difference {difference}")
        all_agree &= difference < 1e-3
    print("The results agree." if all_agree else "The results DIFFER.")
    return 0 if all_agree else 1


if __name__ == "__main__":
    sys.exit(main())
