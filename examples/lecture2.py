"""Multiple regression and principal components on gene expression, as the second lecture does them in MATLAB.

    rmodels run --echo examples/lecture2.py

The 3,000 x 47 expression matrix is simulated: five hidden pathways and noise. It describes no real gene.
"""

import numpy as np
import pandas as pd

from rmodels import *

set_seed(47)
pathways = rnorm(5 * 47).reshape(5, 47)
expression = 8 + rnorm(3000 * 5, sd=0.5).reshape(3000, 5) @ pathways + rnorm(3000 * 47).reshape(3000, 47)
y, others = expression[0], expression[1:]
ranked = others[np.argsort(-np.abs(cor(others.T, y)).ravel())]  # the best correlated gene first

# 1. Least squares in matrix form
X = np.column_stack((np.ones(47), ranked[0], ranked[1]))
n, p = X.shape
inverse = np.linalg.inv(X.T @ X)
hat = X @ inverse @ X.T
inverse @ X.T @ y  # the coefficients
np.trace(hat)  # their number
rss = np.sum((y - hat @ y) ** 2)
rss / (n - p)  # the error variance
rss / (n - p) * inverse  # the coefficients' covariance
r_squared = 1 - rss / np.sum((y - y.mean()) ** 2)
[r_squared, 1 - (1 - r_squared) * (n - 1) / (n - p)]  # plain and adjusted

genes = pd.DataFrame({"y": y, "x1": ranked[0], "x2": ranked[1]})
summary(lm("y ~ x1 + x2", data=genes))
summary(lm("y ~ x1 + x2 + I(x1^2) + I(x2^2) + x1:x2", data=genes))  # a full quadratic

# 2. One gene on the m best correlated with it, until adjusted R-squared no longer rises
par(mfrow=[2, 3])
fits = []
for m in range(1, n - 1):
    model = fitlm(ranked[:m].T, y)
    plot(y, model.Fitted, xlab="Observed", ylab="Fitted", main=f"m = {m}")
    abline(0, 1, lty=2)
    print(f"m = {m:2}  R-squared {model.Rsquared.Ordinary:.4f}  adjusted {model.Rsquared.Adjusted:.4f}")
    if fits and model.Rsquared.Adjusted <= fits[-1].Rsquared.Adjusted:
        break
    fits.append(model)
fits[-1].Coefficients
par(mfrow=[1, 1])

# 3. Principal components of the samples' correlation matrix
eigenvalues = eigen(cor(expression)).values
head(eigenvalues)
head(eigenvalues / eigenvalues.sum())  # each one's share
pc = prcomp(expression, scale=True, rank=5)
summary(pc)
head(pc.rotation)  # loadings
head(pc.x)  # scores
screeplot(pc)
plot(pc.x["PC1"], pc.x["PC2"], xlab="PC1", ylab="PC2", cex=0.3)
