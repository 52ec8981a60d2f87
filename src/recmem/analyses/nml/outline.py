"""Writes what the report's Methods say about normalised maximum likelihood."""

from recmem.presentation import literature
from recmem.presentation.blocks import Method
from recmem.presentation.results import Results


def nml_method(results: Results) -> Method:
    how = "Monte Carlo" if results.tables["nml"].se.any() else "enumerating every data set"
    return Method(
        "Flexibility was measured by normalised maximum likelihood (Myung et al., 2006), with "
        f"penalties found by {how}.",
        (literature.MYUNG,),
    )
