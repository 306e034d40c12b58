# Run each case's lines as the console would, and save what they print. Called by transcripts.py.
# A line attaches the packages that it needs with library(); they are detached after its case.
paths <- commandArgs(trailingOnly = TRUE)
library(splines)
icuSetCollate(locale = "en_US")
fixture <- function(name) read.csv(file.path("fixtures", paste0(name, ".csv")))
attach(NULL, name = "fixtures")
for (name in c("lbwi", "gnp")) eval(bquote(delayedAssign(name, fixture(.(name)), assign.env = as.environment("fixtures"))))

# To learn what rounding decides: every measured column moves by a bit or two, and ties stay ties.
if (nzchar(Sys.getenv("NUDGE"))) local({
  nudge <- function(x) if (is.numeric(x) && length(unique(x)) > 10) x * (1 + as.numeric(Sys.getenv("NUDGE"))) else x
  for (name in ls("package:datasets")) if (is.data.frame(table <- get(name))) {
    table[] <- lapply(table, nudge)
    assign(name, table, as.environment("fixtures"))
  }
})

results <- local({
  run_line <- function(line) {
    warned <- character()
    failed <- ""
    lines <- capture.output(tryCatch(
      withCallingHandlers(
        for (expression in parse(text = line, keep.source = FALSE)) {
          result <- withVisible(eval(expression, globalenv()))
          if (result$visible) print(result$value)
        },
        warning = function(w) {
          warned <<- c(warned, conditionMessage(w))
          invokeRestart("muffleWarning")
        },
        message = function(m) invokeRestart("muffleMessage")
      ),
      error = function(e) failed <<- conditionMessage(e)
    ))
    list(lines = I(lines), warnings = I(warned), error = failed)
  }
  kept <- ls(globalenv())
  attached <- search()
  defaults <- options()[c("digits", "width", "scipen", "max.print", "show.signif.stars", "useFancyQuotes",
                          "contrasts", "na.action")]
  lapply(jsonlite::read_json(paths[1]), function(case) {
    outcomes <- lapply(case, run_line)
    options(defaults)
    rm(list = setdiff(ls(globalenv()), kept), envir = globalenv())
    for (name in setdiff(search(), attached)) try(detach(name, character.only = TRUE), silent = TRUE)
    outcomes
  })
})
jsonlite::write_json(list(version = R.version.string, cases = results), paths[2], auto_unbox = TRUE)
