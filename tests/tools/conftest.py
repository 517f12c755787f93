from pathlib import Path

import pandas as pd
import pytest


@pytest.fixture(scope="session")
def inputs():
    """Simulated answers of eight people, saved in many ways."""
    return Path(__file__).parents[1] / "inputs"


@pytest.fixture
def coded(inputs):
    return pd.read_csv(inputs / "coded.csv", dtype=str).drop(columns="sequence")
