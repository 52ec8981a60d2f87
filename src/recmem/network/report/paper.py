"""The values that Musca, Rousset and Ans report."""

PAPER = {
    "candidates": 4_325_000,
    "base_size": 3000,
    # Its p is an upper bound.
    "simulation": {"list": {"f": 33160, "df_effect": 1, "df_error": 22, "mse": 5e-6, "p": 0.0001}},
    "behaviour": {
        "list": {"f": 4.517, "df_effect": 1, "df_error": 68, "mse": 9.868, "p": 0.0372},
        "group": {"f": 0.370, "df_effect": 1, "df_error": 68},
        "group:list": {"f": 0.088, "df_effect": 1, "df_error": 68},
    },
}
