# What scripts take out of fits, and the steps by which they prepare a table.
library(emmeans)
library(lme4)
fit <- aov(breaks ~ wool * tension, warpbreaks)
attributes(fit$terms)$term.labels
attr(fit$terms, "order")
means <- emmeans(fit, ~ tension | wool)
pairs(means, adjust = "bonferroni")
pairs(trees)
pairs(~ Girth + Height, trees, lower.panel = NULL)
as.data.frame(means)
as.data.frame(means)$emmean
data.frame(pairs(means))[1:2, ]
round(attr(VarCorr(lmer(extra ~ group + (1 | ID), sleep)), "sc"), 3)
teeth <- within(ToothGrowth, {
  size <- NA
  size[len > 10] <- "long"
  size[len <= 10] <- "short"
  size <- factor(size)
  half <- len / 2
  quarter <- half / 2
  levels(supp) <- c("juice", "acid")
  rm(half)
})
head(teeth, 3)
par("mfrow")
palette()[1]
print(plot(fit, 1))
unlist(summary(aov(breaks ~ tension, warpbreaks)))["Pr(>F)1"]
summary(leaps::regsubsets(data = trees, Volume ~ ., nvmax = 1))
aggregate(mpg ~ cyl, data = mtcars, mean)
aggregate(mpg ~ cyl, data = mtcars, quantile, 0.2)
predict(prcomp(mtcars[, 1:3]), newdata = mtcars[1:2, ])
predict(MASS::polr(factor(gear) ~ wt, mtcars), mtcars[1:2, ])
