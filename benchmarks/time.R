# Print the median seconds that each line takes. Called by run.py with a CSV file and the lines as JSON.
arguments <- commandArgs(trailingOnly = TRUE)
packages <- c("splines", "MASS", "boot", "car", "lmtest", "sandwich", "olsrr", "glmnet", "mgcv", "np", "broom", "lme4",
              "nnet", "pls", "emmeans", "multcomp")
for (package in packages)
  suppressMessages(library(package, character.only = TRUE))
options(np.messages = FALSE, warn = -1)
model_matrix <- model.matrix; t_test <- t.test; wilcox_test <- wilcox.test; kruskal_test <- kruskal.test
path <- arguments[1]
d <- read.csv(path, stringsAsFactors = TRUE)
n <- nrow(d)
x <- as.matrix(d[1:10])
wide <- as.data.frame(matrix(rnorm(min(n, 200) * 2000), ncol = 2000))
sink(nullfile())
seconds <- sapply(jsonlite::parse_json(arguments[2]), function(job) {
  for (line in job$given) eval(str2lang(line), globalenv())
  line <- str2lang(job$line)
  times <- c()
  while (sum(times[-1]) < 0.3 && sum(times) < 2 && length(times) < 100) {
    start <- Sys.time()
    if (job$draws) pdf(tempfile())
    print(eval(line, new.env()))
    if (job$draws) dev.off()
    times <- c(times, as.numeric(Sys.time() - start, units = "secs"))
  }
  median(if (length(times) > 1) times[-1] else times)
})
sink()
cat("", seconds, sep = "\n")
