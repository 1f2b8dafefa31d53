import numpy as np
import pandas as pd
import pytest


@pytest.fixture(scope="session")
def simulated():
    """Narratives of three codes that go round in order. Few words tell a row's code."""

    def simulated(seed, n=30, length=20, telling=0.2, steps=(0.1, 0.85, 0.05)):
        rng = np.random.default_rng(seed)
        codes = (rng.choice(3, (n, length), p=steps).cumsum(1) + rng.integers(3, size=(n, 1))) % 3
        own = 20 * (codes.reshape(-1, 1) + 1) + rng.integers(4, size=(n * length, 4))
        words = np.where(rng.random(own.shape) < telling, own, rng.integers(20, size=own.shape))
        texts = [" ".join(chr(0x4E00 + word) for word in row) for row in words]
        ids = np.repeat([f"n{i:03}" for i in range(n)], length)
        return pd.DataFrame({"id": ids, "text": texts, "code": codes.ravel()})

    return simulated
