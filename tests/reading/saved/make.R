# Writes these files, whose numbers are made up. Run it in this folder.
births <- data.frame(
  weight = c(3.25, NA, NaN), visits = c(1L, NA, 3L), smoker = c(TRUE, NA, FALSE), town = c("Genève", NA, "NA"),
  dose = factor(c("high", NA, "low"), c("low", "high", "none"), ordered = TRUE),
  day = as.Date(c("2024-01-31", NA, "2024-03-01")), row.names = c("a", "b", "c")
)
grid <- matrix(1:6, 2, dimnames = list(NULL, c("x", "y", "z")))
counts <- table(first = c("u", "v", "u"), second = c("p", "p", "q"))
parts <- list(n = 2, words = c(one = "a"))
twice <- function(x) 2 * x
save(births, file = "xz.rda", compress = "xz")
save(grid, counts, parts, twice, file = "bzip2.RData", compress = "bzip2")
saveRDS(births, "births.rds")
saveRDS(twice, "function.rds")
