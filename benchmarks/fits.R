# Times MPTinR on a table of counts. Prints the CPU seconds and each G².
# Arguments: the counts, the model file, and a table of bounds (parameter, lower, upper).
suppressMessages(library(MPTinR))
paths <- commandArgs(TRUE)
counts <- as.matrix(read.csv(paths[1]))
bounds <- read.csv(paths[3], row.names = 1)[check.mpt(paths[2])$parameters, ]
set.seed(1)
time <- system.time(invisible(capture.output(fit <- suppressMessages(suppressWarnings(
  fit.model(counts, paths[2], lower.bound = bounds$lower, upper.bound = bounds$upper,
            fit.aggregated = FALSE)
)))))
cat(time[["user.self"]] + time[["sys.self"]], fit$goodness.of.fit$individual$G.Squared)
