# Runs traitMPT at its defaults, but waits for JAGS as a child process, so that its CPU time counts.
# Arguments: the .eqn file, the counts, and the file for the draws. Prints the CPU seconds.
suppressMessages(library(TreeBUGS))
paths <- commandArgs(TRUE)
invisible(trace("run.jags", quote(method <- "simple"), where = traitMPT, print = FALSE))
set.seed(1)
time <- system.time(invisible(capture.output(
  fit <- traitMPT(paths[1], read.csv(paths[2]))
)))
draws <- as.matrix(fit$runjags$mcmc, chains = TRUE)
write.csv(draws[, grepl("^(CHAIN|mu\\[|sigma\\[)", colnames(draws))], paths[3], row.names = FALSE)
cat(sum(time[c("user.self", "sys.self", "user.child", "sys.child")]))
