# Names that Python spells otherwise, or that appear only at run time
my.data <- cars; my_data <- women; lambda <- 2; `odd name` <- 3; class <- "x"
lm(dist ~ I(speed^lambda), my.data[-49, ], x = T)
lm(weight ~ height, data = my_data[1:10, ], subset = -1)
fit.1 <- lm(dist ~ speed, my.data); fit.2 <- update(fit.1, . ~ . + I(speed * `odd name`):speed)
AIC(fit.1, fit.2)
my.data <- my.data[1:20, ]
update(fit.1)
t.test(my.data$dist, my_data[["weight"]])$data.name
shapiro.test(log(my.data[, 2]))
glm(am ~ wt, binomial(link = probit), mtcars)
class(class); c <- 1; c(c, T); T <- 5; T
x.1 <- 1:2; data.frame(x.1, my.y = 3:4, my.data$speed[1:2]); cbind(a.b = 1, x.1)
with(mtcars, tapply(mpg, cyl, mean) * lambda)
with(my.data, coef(lm(dist ~ speed)))
attach(trees); mean(Girth); coef(lm(Volume ~ Girth)); detach(trees)
attach(women); Girth <- 1; max(height) + Girth; detach(women)
rm(list = ls())
data(state); dim(state.x77)
names(lm(dist ~ speed, cars)); names(lm(mpg ~ factor(am), mtcars, weights = wt))
class(y ~ x); all.vars(log(y) ~ x + x:z); eigen(diag(2))$values; colnames(diag(2), do.NULL = FALSE, prefix = "x.")
codes <- warpbreaks; codes$k <- unclass(codes$tension); coef(lm(breaks ~ k + I(k * k), codes))
