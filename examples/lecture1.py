"""Regression on 100 low-birth-weight infants, step for step as the lecture does it in R.

    rmodels run --echo examples/lecture1.py [lbwi.csv [gnp.csv]]

Without the course's own files it runs on simulated stand-ins: see fixtures/README.md.
"""

import sys

import numpy as np

from rmodels import *

data_lbwi = read_csv(sys.argv[1]) if len(sys.argv) > 1 else data("lbwi")
data_gnp = read_csv(sys.argv[2]) if len(sys.argv) > 2 else data("gnp")

# 1. Head circumference on gestational age
fit_lbwi = lm("headcirc ~ gestage", data=data_lbwi)
plot("headcirc ~ gestage", data=data_lbwi)
abline(fit_lbwi)
summary(fit_lbwi)
confint(fit_lbwi)
linearHypothesis(fit_lbwi, "gestage = 1")
cor_test(data_lbwi["headcirc"], data_lbwi["gestage"])  # a zero correlation has the same t as a zero slope
summary(lm("headcirc ~ I(gestage - mean(gestage))", data=data_lbwi))
predict(fit_lbwi, {"gestage": [29, 33]}, interval="confidence")
predict(fit_lbwi, {"gestage": [29, 33]}, interval="prediction")
anova(fit_lbwi)

# 2. Residuals against fitted values, normal quantiles, and spread against fitted values
plot(fit_lbwi, which=[1, 2, 3])

# 3. All five predictors, and their collinearity
mfit_lbwi = lm("headcirc ~ gestage + length + gestage + birthwt + momage + toxemia", data=data_lbwi)
summary(mfit_lbwi)
vcov(mfit_lbwi)
summary(lm("gestage ~ +length + birthwt + momage + toxemia", data=data_lbwi))
vif(data_lbwi.iloc[:, 1:6])
pairs(data_lbwi)

# 4. Stepwise selection by p-value, all possible models, and best subsets
# Today's olsrr ignores the slides' pent and prem, and uses 0.1 and 0.3: in R, write p_enter and p_remove instead.
# rmodels takes both spellings. The searches of all subsets have no thresholds, so there the two do nothing.
stepwise = ols_step_both_p(mfit_lbwi, pent=0.2, prem=0.15, progress=True, details=False)
stepwise
plot(stepwise)
all_possible = ols_step_all_possible(mfit_lbwi, pent=0.2, prem=0.15, progress=True, details=False)
all_possible
plot(all_possible)
best_subsets = ols_step_best_subset(mfit_lbwi, pent=0.2, prem=0.15, progress=True, details=False)
best_subsets
plot(best_subsets)

# 5. Ridge and the lasso
ridge = glmnet(data_lbwi.iloc[:, 1:6], data_lbwi.iloc[:, 0], alpha=0)
coef(ridge, s=1)
las = glmnet(data_lbwi.iloc[:, 1:6], data_lbwi.iloc[:, 0], family=["gaussian"])
las
coef(las, s=[0.5, 0.01])
plot(las, label=True)
set_seed(1)
cv_glmnet(data_lbwi.iloc[:, 1:6], data_lbwi.iloc[:, 0])

# 6. An interaction
summary(lm("headcirc ~ gestage * toxemia", data=data_lbwi))

# 7. A local linear kernel fit against the straight line
data_lbwi = data_lbwi.sort_values("length", kind="stable")
model_par = lm("data_lbwi$headcir ~ data_lbwi$length")
model_np = npreg("data_lbwi$headcir ~ data_lbwi$length", regtype="ll", bwmethod="cv.aic", gradients=True)
summary(model_np)
npsigtest(model_np)
plot(data_lbwi["length"], data_lbwi["headcirc"], xlab="length", ylab="headcirc", cex=0.1)
lines(data_lbwi["length"], fitted(model_np), lty=1, col="blue")
lines(data_lbwi["length"], fitted(model_par), lty=2, col="red")

# The kernels' shapes, both with a variance of 1, and then what the bandwidth does to each fit
z = np.linspace(-3, 3, 241)
plot(z, dnorm(z), type="l", xlab="z", ylab="K(z)")
lines(z, np.maximum(0, 3 / (4 * np.sqrt(5)) * (1 - z**2 / 5)), lty=2, col="red")
legend("topright", legend=["Gaussian", "Epanechnikov"], lty=[1, 2], col=["black", "red"])

par(mfrow=[1, 2])
for kernel in ("gaussian", "epanechnikov"):
    plot("headcirc ~ length", data=data_lbwi, main=kernel, cex=0.5)
    for bandwidth, colour in ((1, "red"), (3, "blue"), (10, "darkgreen")):
        smooth = npreg("headcirc ~ length", data=data_lbwi, ckertype=kernel, bws=bandwidth)
        lines(data_lbwi["length"], fitted(smooth), col=colour)
par(mfrow=[1, 1])

# 8. The smoothing spline, and the cubic B-spline basis
spline = smooth_spline(data_lbwi["length"], data_lbwi["headcirc"])
spline
plot("headcirc ~ length", data=data_lbwi)
lines(spline, col="blue")
x = np.linspace(0, 1, 201)
matplot(x, bs(x, knots=[0.2, 0.4, 0.6, 0.8], intercept=True), type="l", lty=1, ylab="Cubic B-splines")

# 9. Birth rate on GNP: a straight line, then a smooth
summary(gam("birthrt ~ gnp", family=gaussian(), data=data_gnp))
# The slide has bs="cr" outside s(), where mgcv ignores it and fits its usual thin plate spline.
b = gam("birthrt ~ s(gnp)", family=gaussian(), bs="cr", data=data_gnp)
b
summary(b)
plot(b)
summary(gam('birthrt ~ s(gnp, bs = "cr")', family=gaussian(), data=data_gnp))  # the cubic regression spline
summary(gam("headcirc ~ gestage * toxemia + s(length)", data=data_lbwi))
