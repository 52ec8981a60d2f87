nolock: true                 # the Snakefile takes a lock that a killed run cannot leave behind
scheduler: greedy            # the default scheduler crawls beyond some hundred jobs
rerun-incomplete: true
show-failed-logs: true
max-checksum-file-size: 1000000000
