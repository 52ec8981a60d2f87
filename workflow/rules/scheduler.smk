def lift_default_rate_limit():
    """Keep the scheduler's work from growing with the square of the number of jobs.

    For its default limit of 100 jobs a second, Snakemake 9.27 starts a timer with each job that
    ends, and each timer has every waiting job reconsidered once a second for the rest of the run.
    No option lifts the limit, and one set by the user is kept.
    """
    limiter = workflow.scheduler.job_rate_limiter
    if limiter and (limiter.max_jobs, limiter.timespan) == (100, 1):
        workflow.scheduler.job_rate_limiter = None
