nolock: true                 # the Snakefile takes a lock that a killed run cannot leave behind
scheduler: greedy            # the default scheduler crawls beyond some hundred jobs
rerun-incomplete: true       # redo the jobs that an interruption cut short
keep-going: true             # a job that fails in one study does not hold up the others
show-failed-logs: true
max-checksum-file-size: 100000000000  # judge inputs of any size by content, not by time stamp
