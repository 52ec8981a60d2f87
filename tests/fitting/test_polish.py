"""The end of a search, in valleys along which plain descents creep."""

import numpy as np
from designs import design_of, engine_for

from recmem.base.seeds import stream
from recmem.fitting.polish import polished
from recmem.fitting.starts import starting_points


def test_leaps_end_no_higher_than_a_plain_descent_of_many_times_their_steps():
    engine = engine_for("2htm", design_of("old-new", 20, conditions=("x", "y")))
    draw = stream(1, "sparse ratings")
    counts = draw.multinomial(30, draw.dirichlet(np.full(20, 0.3), (300, 4))).reshape(300, -1)
    rows, starts = np.arange(300), starting_points(engine)[:300]
    first = engine.descend(counts, starts, rows, 1e-6, patience=300)
    counts, starts = counts[~first.converged], first.points[~first.converged]
    assert len(counts) >= 5

    plain = engine.descend(counts, starts, rows[: len(counts)], 1e-6, patience=20_000)
    points, g2, converged = polished(engine, engine.prepared(counts), starts, 1e-6)
    assert converged.all()
    assert (g2 < plain.loss + 0.005).all()
    np.testing.assert_allclose(engine.g2(counts, points), g2)
