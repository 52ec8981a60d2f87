"""Says how many simulated fits needed a second attempt."""


def retries_sentence(retried: int, failed: int) -> str:
    if not retried:
        return "Every fit converged at the first attempt."
    return (
        f"{retried:,} fits were retried with a longer search; {failed:,} still had not converged, "
        "and are kept."
    )
