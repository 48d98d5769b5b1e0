import numpy as np

ALL_ACTIONS = False


def reward(scores: np.ndarray, taken: np.ndarray) -> np.ndarray:
    """Eq. 4: c_a(s)."""
    return scores[np.arange(len(scores)), taken]
