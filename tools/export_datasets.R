# Export the data frames of R's datasets package for `rmodels.data`.
# usage: Rscript tools/export_datasets.R
folder <- "rmodels/datasets"
pages <- tools::Rd_db("datasets")
section <- function(page, tag) {
  found <- page[vapply(page, attr, "", "Rd_tag") == tag]
  vapply(found, function(part) trimws(gsub("\\s+", " ", paste(unlist(part), collapse = ""))), "")
}
catalogue <- list()
for (name in sort(ls("package:datasets"), method = "radix")) {
  table <- get(name)
  if (!is.data.frame(table)) next
  table <- data.frame(lapply(table, function(x) if (is.factor(x)) x else if (inherits(x, "Date")) format(x) else as.vector(x)),
                      row.names = row.names(table), check.names = FALSE)
  named_rows <- !identical(row.names(table), as.character(seq_len(nrow(table))))
  write.csv(table, file.path(folder, paste0(name, ".csv")), row.names = named_rows)
  page <- Find(function(page) name %in% section(page, "\\alias"), pages)
  catalogue[[name]] <- list(
    source = paste(c(section(page, "\\source"), section(page, "\\references"), "")[1]),
    named_rows = named_rows,
    doubles = I(names(Filter(is.double, table))),
    factors = lapply(Filter(is.factor, table), function(x) list(levels = I(levels(x)), ordered = is.ordered(x)))
  )
}
entries <- vapply(catalogue, function(entry) as.character(jsonlite::toJSON(entry, auto_unbox = TRUE)), "")
writeLines(c("{", paste0('"', names(entries), '": ', entries, collapse = ",\n"), "}"),
           file.path(folder, "catalogue.json"))
