"""Where the workflow's own files are: inside the package once installed, beside it in a clone."""

from recmem.base.fingerprints import PACKAGE

BUNDLE = PACKAGE / "bundle" if (PACKAGE / "bundle").is_dir() else PACKAGE.parents[1]
SNAKEFILE = BUNDLE / "Snakefile"
RULES = BUNDLE / "workflow" / "rules" / "recmem.smk"  # all but `rule all`
