# Defaults, dots, matching and closures
scaled <- function(x, centre = mean(x), by = spread, spread = sd(x), ...) round((x - centre) / by, ...)
scaled(c(1, 2, 6), digits = 2)
scaled(by = 2, c(1, 2, 6), cen = 0)
greet <- function(name, mark = "!", extra) {
  if (missing(extra)) extra <- ""
  paste0("hello ", name, mark, extra)
}
greet("a"); greet("a", extra = "?")
kind <- function(type = c("linear", "quadratic")) {
  type <- match.arg(type)
  switch(type, linear = 1, quadratic = { two <- 2; two })
}
kind(); kind("quad")
counter <- function() { n <- 0; function() { n <<- n + 1; n } }
tick <- counter(); tick(); tick()
(function(x) x + 1)(2)
sapply(1:3, \(k) k^2)
`%+%` <- function(a, b) paste(a, b)
"a" %+% "b"
`second<-` <- function(x, value) { x[2] <- value; x }
v <- 1:3; second(v) <- 10L; v
outer.one <- function(d) {
  sapply(1:2, function(i) { d[i] <- 0; sum(d) })
}
outer.one(c(1, 10, 100))
total <- function(...) sum(...) / length(c(...))
total(1, 2, 6)
summarise <- function(x, mean, sd) c(mean(x) - mean, sd(x) / sd)
summarise(c(1, 2, 3), 1, 2)
report <- function(x) { if (x < 0) return(invisible(NULL)); cat("got", x, "\n") }
report(-1); report(1)
maybe <- function(x) if (x > 0) x else if (x < 0) invisible(x) else NULL
maybe(1); maybe(-1); maybe(0)
area <- function(shape) UseMethod("area")
area.default <- function(shape) NA
area.square <- function(shape) shape$side^2
print.square <- function(x, ...) cat("a square of", x$side, "\n")
tile <- structure(list(side = 3), class = "square")
area(tile); area(1); tile
ratio <- function(a, b) a / b; ratio(1, 0); power.of <- function(x, p) x^p; power.of(-8, 1 / 3); NA && FALSE
tidy.up <- function() { on.exit(cat("bye\n")); cat("hi\n"); 1 }; tidy.up()
label <- function(x) deparse(substitute(x)); my.v <- 1; label(my.v); label(x = cars$speed[-1])
refit <- function(fit, rows) coef(lm(as.formula(fit$call[[2]]), cars[rows, ])); refit(lm(dist ~ speed, cars), 1:9)
Reduce(`+`, 1:3); sapply(list(1:2, 3:4), `[`, 2)
first <- function(a, b) a; first(1)
keeper <- function(v) function() v; p <- c(1, 2); kept <- keeper(p); kept(); p[1] <- 7; kept()
joined <- function(...) c(...); joined(a.b = 1, 2, z = 3); joined(a.b = 1, c.d = 2)
fitter <- function(k) function(d) coef(lm(dist ~ poly(speed, k), d)); round(fitter(2)(cars), 2)
"a" < "B"; NULL == 1; 1e-8; 1e20
quiet <- function(x) invisible(x); same <- list(function() { print(p); p }); q <- quiet(p); same[[1]](); same[[1]]()
lm(paste("dist ~", "speed"), cars)
