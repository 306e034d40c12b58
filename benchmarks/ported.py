"""Pieces of R scripts, which are timed as `rmodels port` writes them. `d` is a data frame of R's, with `n` rows."""

from benchmarks.jobs import LARGE, Job

_TIDY = "library(dplyr)\nlibrary(tidyr)\n"


def script(name, code, large=LARGE):
    return Job(f"ported: {name}", f"{{\n{code}\n}}", "", large)


JOBS = [
    script("fill a vector", "v <- numeric(n); y <- d$y\nfor (i in 1:n) v[i] <- y[i] * 2 + 1\nsum(v)"),
    script("grow a vector", "v <- c()\nfor (i in 1:n) v[i] <- sqrt(i)\nsum(v)"),
    script("grow a named vector", 'v <- c()\nfor (i in 1:n) v[paste0("k", i)] <- i\nsum(v)', 10_000),
    script("grow a list", "v <- list()\nfor (i in 1:n) v[[i]] <- c(i, 1)\nlength(v)"),
    script("fill a matrix", "m <- matrix(NA, n, 2)\nfor (i in 1:n) m[i, ] <- c(i, d$y[i])\ncolMeans(m)"),
    script("fill a column", "e <- d; e$z <- 0\nfor (i in 1:n) e$z[i] <- e$x1[i] - 1\nmean(e$z)", 10_000),
    script("fill a table's cells", 'e <- d\nfor (i in 1:n) e[i, "x1"] <- e[i, "x2"]\nmean(e$x1)', 10_000),
    script("bootstrap of lm",
           "s <- replicate(200, coef(lm(y ~ x1 + g, data = d[sample(n, n, TRUE), ]))[2])\nsd(s)", 10_000),
    script("permutations of anova",
           'f <- replicate(200, anova(lm(sample(y) ~ g, data = d))$"F value"[1])\nmean(f)', 10_000),
    script("folds of glm", """fold <- rep(1:10, length.out = n); wrong <- numeric(10)
for (k in 1:10) {
  m <- glm(b ~ x1 + x2 + x3, family = binomial, data = d[fold != k, ])
  p <- predict(m, newdata = d[fold == k, ], type = "response")
  wrong[k] <- mean((p > 0.5) != d$b[fold == k])
}
mean(wrong)"""),
    script("coverage of t.test",
           "hit <- replicate(200, { ci <- t.test(rexp(n))$conf.int; ci[1] < 1 && ci[2] > 1 })\nmean(hit)", 10_000),
    script("bootstrap of a median", "m <- replicate(200, median(sample(d$y, replace = TRUE)))\nsd(m)", 10_000),
    script("tapply", "tapply(d$y, list(d$g, d$b), mean)"),
    script("aggregate", "head(aggregate(y ~ many, data = d, FUN = mean))"),
    script("apply", "head(apply(d[, 1:10], 1, max))"),
    script("order", "head(d[order(d$g, -d$y), ])"),
    script("merge", "e <- data.frame(many = levels(d$many), z = 1)\ndim(merge(d, e))"),
    script("cut and table", "table(cut(d$y, 5), ifelse(d$x1 > 0, 'up', 'down'))"),
    script("text", 'head(toupper(sub("l", "k", paste(d$g, d$many))))'),
    script("normal equations", "X <- cbind(1, as.matrix(d[, 1:10]))\nsolve(t(X) %*% X, t(X) %*% d$y)"),
    script("summarise", f"{_TIDY}d %>% filter(x1 > 0) %>% group_by(many) %>% summarise(m = mean(y), k = n())"),
    script("mutate by group", f"{_TIDY}d %>% group_by(g) %>% mutate(z = y - mean(y)) %>% arrange(z) %>% head()"),
    script("join",
           f"{_TIDY}e <- data.frame(g = factor(levels(d$g)), z = 1:5)\nd %>% left_join(e, by = 'g') %>% head()"),
    script("pivot", f"{_TIDY}d %>% pivot_longer(x1:x10) %>% head()"),
    Job("plot with ggplot", "{\nlibrary(ggplot2)\nggplot(d, aes(x1, y, colour = g)) + geom_point()\n}", "", 10_000),
]  # fmt: skip
