import numpy as np

ALL_ACTIONS = True


def reward(scores: np.ndarray, taken: np.ndarray) -> np.ndarray:
    """Eq. 5: |{ã : c_ã(s) ≤ c_a(s)}| / |A|."""
    return (scores <= scores[np.arange(len(scores)), taken, None]).mean(1)
