# Multiple regression and principal components on gene expression.
#
#     rmodels run examples/lecture2.R      runs it
#     rmodels port examples/lecture2.R -o ported.py
#
# The 3,000 x 47 expression matrix is simulated: five hidden pathways and noise. It describes no real gene.
set.seed(47)
pathways <- matrix(rnorm(5 * 47), 5, byrow = TRUE)
effects <- matrix(rnorm(3000 * 5, sd = 0.5), 3000, byrow = TRUE)
genes <- 8 + effects %*% pathways + matrix(rnorm(3000 * 47), 3000, byrow = TRUE)
y <- genes[1, ]
others <- t(genes[-1, ])
ranked <- others[, order(-cor(others, y))]  # by signed correlation, the highest first

# 1. Least squares in matrix form
X <- cbind(1, ranked[, 1:2])
n <- nrow(X)
p <- ncol(X)
inverse <- solve(t(X) %*% X)
H <- X %*% inverse %*% t(X)
inverse %*% t(X) %*% y  # the coefficients
sum(diag(H))  # their number
max(abs(H %*% H - H)) < 1e-10  # H H = H: fitting the fitted values changes nothing
rss <- sum((y - H %*% y)^2)
rss / (n - p)  # the error variance
rss / (n - p) * inverse  # the coefficients' covariance
r.squared <- 1 - rss / sum((y - mean(y))^2)
c(plain = r.squared, adjusted = 1 - (1 - r.squared) * (n - 1) / (n - p))

best.two <- data.frame(y, x1 = ranked[, 1], x2 = ranked[, 2])
summary(lm(y ~ x1 + x2, data = best.two))
summary(lm(y ~ x1 * x2 + I(x1^2) + I(x2^2), data = best.two))  # a full quadratic

# 2. One gene on the m best correlated with it, until adjusted R-squared no longer rises
plot(ranked[, 1], y, xlab = "The best correlated gene", pch = 16)
along <- order(ranked[, 1])
best <- -Inf
for (m in 1:(n - 2)) {
  fit <- lm(y ~ ranked[, 1:m])
  lines(ranked[along, 1], fitted(fit)[along], col = m + 1)  # every fit, over the first predictor
  report <- summary(fit)
  cat(sprintf("m = %2d  R-squared %.4f  adjusted %.4f\n", m, report$r.squared, report$adj.r.squared))
  if (report$adj.r.squared <= best) break
  best <- report$adj.r.squared
}
legend("topleft", legend = paste("m =", 1:m), col = 1:m + 1, lty = 1)

# 3. Principal components of the samples' correlation matrix
eigenvalues <- eigen(cor(genes))$values
head(eigenvalues)
head(eigenvalues / sum(eigenvalues))  # each one's share
pc <- prcomp(genes, scale. = TRUE, rank. = 5)
summary(pc)
head(pc$rotation)  # loadings
head(pc$x)  # scores
screeplot(pc)
plot(pc$x[, 1], pc$x[, 2], xlab = "PC1", ylab = "PC2", cex = 0.3)
