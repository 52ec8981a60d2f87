"""Writes what the report's Methods say about model recovery."""

from recmem.presentation import literature
from recmem.presentation.blocks import Method
from recmem.presentation.results import Results


def recovery_method(results: Results) -> Method:
    replicates = results.tables["recovery_summary"].replicates.max()
    return Method(
        f"Model recovery by AIC and BIC was estimated from {replicates:,} data sets that each "
        "model generated for each participant (Wagenmakers et al., 2004).",
        (literature.WAGENMAKERS,),
    )
