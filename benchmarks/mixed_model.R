# Fits a formula to a CSV file with lme4's defaults. Prints CPU seconds and the deviance.
arguments <- commandArgs(trailingOnly = TRUE)
options(contrasts = c("contr.sum", "contr.poly"))
suppressMessages(library(lme4))
trials <- read.csv(arguments[1], stringsAsFactors = TRUE)
time <- system.time(fit <- lmer(as.formula(arguments[2]), trials, REML = FALSE))
cat(sprintf("%.4f %.4f\n", time[["user.self"]] + time[["sys.self"]], deviance(fit)))
