"""Lists the population models that a study lacks."""

import pandas as pd


def omissions_table(omitted: list[tuple[str, str, str]]) -> pd.DataFrame:
    return pd.DataFrame(omitted, columns=["session", "model", "reason"])
