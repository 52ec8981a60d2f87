# Adds to profiles/default. Each rule works out its own memory and run time.
executor: slurm
jobs: 50                     # submissions at a time
cores: 1                     # the jobs of one submission take turns on one core
retries: 2                   # each with twice the memory and time
latency-wait: 60             # a shared file system can be slow to show new files

# default-resources:
#   slurm_account: my-account
#   slurm_partition: my-partition

# Without an accounting database, that is, where `sacct` fails:
# slurm-status-command: squeue

# Most jobs take seconds, so one submission holds all the connected jobs of a group.
groups:
  fit: fits
  intervals: fits
  example_trials: data
  describe_data: data
  aggregate: data
  fit_tables: summaries
  parameter_tables: summaries
  fia: summaries
  compare: summaries
  paper_tables: summaries
  rt_trials: summaries
  rt_means: summaries
  rt_model: summaries
  rt_figure: summaries
  draw_figure1_models: summaries
  draw_figure3_models: summaries
  draw_figure4_ratings: summaries
  mimicry: mimicry
  recovery: recovery
  bootstrap: bootstrap
  experiments: planning
  mimicry_tables: report
  recovery_tables: report
  bootstrap_tables: report
  planning_tables: report
  rt_effects: report
  rt_table: report
  draw_figure5_rocs: report
  draw_figure6_mimicry: report
  draw_recovery: report
  draw_bootstrap: report
  draw_planning: report
  study_report: report
  network_items: net1
  network_net1: net1
  network_net2: net2
  network_selection: network_report
  network_errors: network_report
  network_matching: network_report
  network_behaviour: network_report
  network_examples: network_report
  network_draw_figure2_errors: network_report
  network_draw_matching: network_report
  network_draw_retention: network_report
  network_draw_figure3_long_responses: network_report
  network_report: network_report

# How many unconnected jobs, such as shards, share a submission.
group-components:
  data: 3
  mimicry: 8
  recovery: 4
  bootstrap: 4
  planning: 2
  net2: 2
