"""Random generators derived from names, so that adding a run changes no other."""

import hashlib

import numpy as np


def generator(master_seed: int, *names: str | int) -> np.random.Generator:
    """The stream that belongs to `names`, such as `generator(0, "random losses", 17)`."""
    digest = hashlib.sha256("\0".join(map(str, (master_seed, *names))).encode()).digest()
    return np.random.default_rng(int.from_bytes(digest))
