# Runs one batch of NMLmulti's own example on two chains.
# Prints the CPU seconds of the chains, the penalty and the widths of its two ±3 SD intervals.
library(NMLmulti)
seconds <- NA
invisible(suppressMessages(trace(
  "stopCluster", where = asNamespace("parallel"), print = FALSE,
  quote(seconds <<- sum(unlist(parallel::clusterEvalQ(cl, sum(proc.time()[1:2])))))
)))
invisible(capture.output(found <- run_nml(
  fun = SCR, parl = 10, ks = rep(3, 5), Ns = c(rep(100, 4), 200),
  fits = 2, batchsize = 5000, burn = 10000, precision = Inf, cores = 2
)))
cat(seconds, found$penalty, found$max_error_within, found$error)
