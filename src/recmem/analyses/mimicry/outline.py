"""Writes what the report's Methods say about mimicry."""

from recmem.presentation import literature
from recmem.presentation.blocks import Method
from recmem.presentation.results import Results


def mimicry_method(results: Results) -> Method:
    if (summary := results.tables.get("mimicry_summary")) is None:
        return Method()
    return Method(
        "Model mimicry was assessed by data-informed parametric bootstrap cross-fitting "
        f"(Wagenmakers et al., 2004), with {summary.replicates.max():,} replicates.",
        (literature.WAGENMAKERS,),
    )
