"""Declares the steps of comparing the fits over participants."""

from recmem.steps import costs
from recmem.steps.declaration import Declaration, Step, paper_tables, tables

ANALYSIS = Declaration(
    "comparison",
    "Comparison",
    sections=(
        "recmem.analyses.comparison.section:nested_section",
        "recmem.analyses.comparison.section:comparison_section",
    ),
    leads=("recmem.analyses.comparison.outline:comparison_lead",),
    methods=("recmem.analyses.comparison.outline:comparison_method",),
    steps=(
        Step(
            "compare",
            "recmem.analyses.comparison.tables:comparison_tables",
            tables("goodness_of_fit", "nested_summary", "comparisons"),
            "Statistics over participants: summed fit and wins (goodness_of_fit), summed nested "
            "tests (nested_summary), and each pair of models with its Wilcoxon test (comparisons).",
            needs=("fits", "nested_tests"),
            wants=("work/criteria/*",),
            arguments=lambda study: {"lineup": study.lineup},
            cost=costs.pooled,
        ),
        Step(
            "paper_tables",
            "recmem.analyses.comparison.paper_tables:paper_table_files",
            paper_tables("table_nested", "table_comparisons"),
            "Nested tests (table_nested) or model comparisons (table_comparisons), as Markdown. "
            "A LaTeX version lies beside each.",
            needs=("nested_summary", "comparisons"),
            wants=("tables/simulated_summary.csv",),
            arguments=lambda study: {"families": study.lineup.families, "note": study.note},
        ),
    ),
)
