"""Writes what the report's Methods say about the parametric bootstrap."""

from recmem.presentation import literature
from recmem.presentation.blocks import Method
from recmem.presentation.results import Results


def bootstrap_method(results: Results) -> Method:
    samples = results.tables["bootstrap_summary"].samples.max()
    return Method(
        f"A parametric bootstrap (Efron & Tibshirani, 1993) with {samples:,} samples from each fit "
        "gave percentile intervals and further p values.",
        (literature.EFRON,),
    )
