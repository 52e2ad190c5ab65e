"""How much a count of successes can be trusted."""

from math import sqrt
from statistics import NormalDist

Z = NormalDist().inv_cdf(0.975)


def wilson_interval(successes: int, runs: int) -> tuple[float, float]:
    """The range of true success rates that fits `successes` out of `runs`, at 95% confidence.

    Unlike "rate ± two standard errors", it stays honest for few runs and for 0% or 100%.
    """
    if not 0 <= successes <= runs:
        raise ValueError(f"successes must be between 0 and runs ({runs}), not {successes}")
    if runs == 0:
        return 0.0, 1.0
    centre = (successes + Z**2 / 2) / (runs + Z**2)
    reach = Z * sqrt(successes * (runs - successes) / runs + Z**2 / 4) / (runs + Z**2)
    return (centre - reach if successes else 0.0, centre + reach if successes < runs else 1.0)
