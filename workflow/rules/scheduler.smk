# For its default limit of 100 jobs a second, Snakemake 9.27 starts a timer with each job that ends,
# and each timer has every waiting job reconsidered once a second for the rest of the run. After a
# hundred jobs that takes a whole core. No option lifts the limit, and one set by the user is kept.
rate_limit = workflow.scheduling_settings and workflow.scheduling_settings.max_jobs_per_timespan
if rate_limit and (rate_limit.max_jobs, rate_limit.timespan) == (100, 1):
    workflow.scheduling_settings.max_jobs_per_timespan = None
