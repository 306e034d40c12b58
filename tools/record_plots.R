# Fill in tests/plots/plotted.json: for each case's line of R, what R's display list holds for each panel.
# Run from the project's root: Rscript tools/record_plots.R
suppressMessages({library(MASS); library(mgcv); library(glmnet); library(np); library(splines)})
options(np.messages = FALSE)
path <- "tests/plots/plotted.json"

panels_of <- function(line) {
  pdf(NULL, width = 30, height = 30)
  on.exit(dev.off())
  dev.control("enable")
  par(mfrow = c(3, 3))
  capture.output(eval(parse(text = line), new.env()))
  panels <- list()
  for (entry in recordPlot()[[1]]) {
    given <- as.list(entry[[2]])
    name <- if (is.list(given[[1]])) given[[1]]$name else ""
    if (name == "C_plot_new") panels <- c(panels, list(list(series = list(), labels = list())))
    last <- length(panels)
    if (name == "C_plot_window") panels[[last]]$limits <- unname(c(given[[2]], given[[3]]))
    if (name == "C_title") {
      for (at in 4:5) if (is.character(given[[at]]) && nzchar(given[[at]][1])) {
        panels[[last]]$labels[[c("x", "y")[at - 3]]] <- given[[at]]
      }
    }
    if (name == "C_plotXY" && given[[3]] %in% c("p", "l", "b") && length(given[[2]]$x)) {
      points <- given[[2]]
      some <- unique(round(seq(1, length(points$x), length.out = 5)))
      series <- list(size = length(points$x), at = I(some - 1), x = I(points$x[some]), y = I(unname(points$y[some])))
      panels[[last]]$series <- c(panels[[last]]$series, list(series))
    }
  }
  panels
}

cases <- lapply(jsonlite::read_json(path)$cases, function(case) list(r = case$r, python = case$python, panels = panels_of(case$r)))
lines <- vapply(cases, jsonlite::toJSON, "", auto_unbox = TRUE, digits = I(7), na = "null")
writeLines(c(sprintf('{"recorded": "%s", "cases": [', R.version.string), paste(lines, collapse = ",\n"), "]}"), path)
