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
ranked = others[np.argsort(-cor(others.T, y).ravel())]  # by signed correlation, the highest first

# 1. Least squares in matrix form
X = np.column_stack((np.ones(47), ranked[0], ranked[1]))
n, p = X.shape
inverse = np.linalg.inv(X.T @ X)
hat = X @ inverse @ X.T
inverse @ X.T @ y  # the coefficients
np.trace(hat)  # their number
np.allclose(hat @ hat, hat)  # H² = H: fitting the fitted values changes nothing
rss = np.sum((y - hat @ y) ** 2)
rss / (n - p)  # the error variance
rss / (n - p) * inverse  # the coefficients' covariance
r_squared = 1 - rss / np.sum((y - y.mean()) ** 2)
[r_squared, 1 - (1 - r_squared) * (n - 1) / (n - p)]  # plain and adjusted

genes = pd.DataFrame({"y": y, "x1": ranked[0], "x2": ranked[1]})
summary(lm("y ~ x1 + x2", data=genes))
summary(lm("y ~ x1 + x2 + I(x1^2) + I(x2^2) + x1:x2", data=genes))  # a full quadratic

# 2. One gene on the m best correlated with it, until adjusted R-squared no longer rises
plot(ranked[0], y, xlab="The best correlated gene", ylab="y", pch=16)
along = np.argsort(ranked[0])
fits = []
for m in range(1, n - 1):
    model = fitlm(ranked[:m].T, y)
    lines(ranked[0][along], np.asarray(model.Fitted)[along], col=m + 1)  # every fit, over the first predictor
    print(f"m = {m:2}  R-squared {model.Rsquared.Ordinary:.4f}  adjusted {model.Rsquared.Adjusted:.4f}")
    if fits and model.Rsquared.Adjusted <= fits[-1].Rsquared.Adjusted:
        break
    fits.append(model)
legend("topleft", legend=[f"m = {m}" for m in range(1, len(fits) + 2)], col=range(2, len(fits) + 3), lty=1)
fits[-1].Coefficients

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
