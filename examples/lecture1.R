# Regression on 100 low-birth-weight infants.
#
#     rmodels run examples/lecture1.R      runs it
#     rmodels port examples/lecture1.R -o ported.py
#
# lbwi and gnp are simulated stand-ins that come with rmodels. In R, read the course's own files instead.
library(car)
library(olsrr)
library(glmnet)
library(np)
library(splines)
library(mgcv)
data(lbwi)
data(gnp)

# 1. Head circumference on gestational age
fit.lbwi <- lm(headcirc ~ gestage, data = lbwi)
plot(headcirc ~ gestage, data = lbwi)
abline(fit.lbwi)
summary(fit.lbwi)
confint(fit.lbwi)
linearHypothesis(fit.lbwi, "gestage = 1")
cor.test(lbwi$headcirc, lbwi$gestage)  # a zero correlation has the same t as a zero slope
summary(lm(headcirc ~ I(gestage - mean(gestage)), data = lbwi))
new.ages <- data.frame(gestage = c(29, 33))
predict(fit.lbwi, new.ages, interval = "confidence")
predict(fit.lbwi, new.ages, interval = "prediction")
anova(fit.lbwi)

# 2. Residuals against fitted values, normal quantiles, and spread against fitted values
plot(fit.lbwi, which = 1:3)

# 3. All five predictors, and their collinearity
mfit.lbwi <- lm(headcirc ~ gestage + length + birthwt + momage + toxemia, data = lbwi)
summary(mfit.lbwi)
summary(lm(gestage ~ length + birthwt + momage + toxemia, data = lbwi))$r.squared
vif(mfit.lbwi)
pairs(lbwi)

# 4. Stepwise selection by p-value, all possible models, and best subsets
# The slides write pent and prem, which today's olsrr ignores.
(stepwise <- ols_step_both_p(mfit.lbwi, p_enter = 0.2, p_remove = 0.15))
plot(stepwise)
(all.possible <- ols_step_all_possible(mfit.lbwi))
plot(all.possible)
(best.subsets <- ols_step_best_subset(mfit.lbwi))
plot(best.subsets)

# 5. Ridge and the lasso
x <- as.matrix(lbwi[, -1])
ridge <- glmnet(x, lbwi$headcirc, alpha = 0)
coef(ridge, s = 1)
lasso <- glmnet(x, lbwi$headcirc)
coef(lasso, s = c(0.5, 0.01))
plot(lasso, label = TRUE)

# 6. An interaction
summary(lm(headcirc ~ gestage * toxemia, data = lbwi))

# 7. A local linear kernel fit against the straight line
lbwi <- lbwi[order(lbwi$length), ]
model.par <- lm(headcirc ~ length, data = lbwi)
model.np <- npreg(headcirc ~ length, data = lbwi, regtype = "ll", bwmethod = "cv.aic", gradients = TRUE)
summary(model.np)
npsigtest(model.np)
plot(lbwi$length, lbwi$headcirc, xlab = "length", ylab = "headcirc", cex = 0.1)
lines(lbwi$length, fitted(model.np), lty = 1, col = "blue")
lines(lbwi$length, fitted(model.par), lty = 2, col = "red")

# The kernels' shapes, both with a variance of 1, and then what the bandwidth does to each fit
z <- seq(-3, 3, length = 241)
plot(z, dnorm(z), type = "l", ylab = "K(z)")
lines(z, pmax(0, 3 / (4 * sqrt(5)) * (1 - z^2 / 5)), lty = 2, col = "red")
legend("topright", legend = c("Gaussian", "Epanechnikov"), lty = 1:2, col = c("black", "red"))

par(mfrow = c(1, 2))
for (kernel in c("gaussian", "epanechnikov")) {
  plot(headcirc ~ length, data = lbwi, main = kernel, cex = 0.5)
  for (bandwidth in c(1, 3, 10)) {
    smooth <- npreg(headcirc ~ length, data = lbwi, ckertype = kernel, bws = bandwidth)
    lines(lbwi$length, fitted(smooth), lwd = sqrt(bandwidth))
  }
}
par(mfrow = c(1, 1))

# 8. The smoothing spline, and the cubic B-spline basis
(spline <- smooth.spline(lbwi$length, lbwi$headcirc))
plot(headcirc ~ length, data = lbwi)
lines(spline, col = "blue")
grid <- seq(0, 1, length = 201)
matplot(grid, bs(grid, knots = 1:4 / 5, intercept = TRUE), type = "l", lty = 1, ylab = "Cubic B-splines")

# 9. Birth rate on GNP: a straight line, then a smooth
summary(gam(birthrt ~ gnp, data = gnp))
smooth.gnp <- gam(birthrt ~ s(gnp), data = gnp)
summary(smooth.gnp)
plot(smooth.gnp)
summary(gam(birthrt ~ s(gnp, bs = "cr"), data = gnp))  # a cubic regression spline
