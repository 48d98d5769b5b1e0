import numpy as np

ALL_ACTIONS = True


def reward(scores: np.ndarray, taken: np.ndarray) -> np.ndarray:
    """Eq. 6: exp c_a(s) / Σ_ã exp c_ã(s), on the probabilities, as the paper writes it."""
    weights = np.exp(scores)
    return weights[np.arange(len(scores)), taken] / weights.sum(1)
