# Export R's datasets package for `rmodels.data`, and list the names of the data in the packages that courses use.
# usage: Rscript tools/export_datasets.R
folder <- "rmodels/datasets"
pages <- tools::Rd_db("datasets")
section <- function(page, tag) {
  found <- page[vapply(page, attr, "", "Rd_tag") == tag]
  vapply(found, function(part) trimws(gsub("\\s+", " ", paste(unlist(part), collapse = ""))), "")
}
credit <- function(name) {
  page <- Find(function(page) name %in% section(page, "\\alias"), pages)
  list(title = section(page, "\\title"), source = c(section(page, "\\source"), section(page, "\\references"), "")[1])
}
# The objects that are not data frames, by the file that R keeps them in.
others <- c(
  list(state = ls("package:datasets", pattern = "^state\\."), stack = c("stack.x", "stack.loss")),
  sapply(c("AirPassengers", "HairEyeColor", "LakeHuron", "Nile", "Seatbelts", "Titanic", "UCBAdmissions",
           "USPersonalExpenditure", "VADeaths", "WorldPhones", "islands", "occupationalStatus", "precip", "rivers",
           "uspop", "volcano"), identity, simplify = FALSE)
)
catalogue <- list()
for (file in names(others)) {
  save(list = others[[file]], file = file.path(folder, paste0(file, ".rda")))
  for (name in others[[file]]) catalogue[[name]] <- c(credit(name), file = file)
}
for (name in sort(ls("package:datasets"), method = "radix")) {
  table <- get(name)
  if (!is.data.frame(table)) next
  table <- data.frame(lapply(table, function(x) if (is.factor(x)) x else if (inherits(x, "Date")) format(x) else as.vector(x)),
                      row.names = row.names(table), check.names = FALSE)
  named_rows <- !identical(row.names(table), as.character(seq_len(nrow(table))))
  write.csv(table, file.path(folder, paste0(name, ".csv")), row.names = named_rows)
  catalogue[[name]] <- c(credit(name), list(
    named_rows = named_rows,
    doubles = I(names(Filter(is.double, table))),
    integers_with_na = I(names(Filter(function(x) is.integer(x) && anyNA(x), table))),
    factors = lapply(Filter(is.factor, table), function(x) list(levels = I(levels(x)), ordered = is.ordered(x)))
  ))
}
entries <- vapply(catalogue, function(entry) as.character(jsonlite::toJSON(entry, auto_unbox = TRUE)), "")
writeLines(c("{", paste0('"', names(entries), '": ', entries, collapse = ",\n"), "}"),
           file.path(folder, "catalogue.json"))

courses <- c("MASS", "ISLR", "faraway", "carData", "boot", "lme4", "nlme", "lattice", "lmtest", "multcomp", "pls")
items <- sapply(courses, function(package) sub(" .*", "", data(package = package)$results[, "Item"]))
items <- lapply(c(list(datasets = names(catalogue)), items), paste, collapse = " ")
jsonlite::write_json(items, file.path(folder, "packages.json"), auto_unbox = TRUE, pretty = TRUE)
