# Statements as values, and conditions
a <- b <- c(1, 2); b[1] <- 5; a
size <- if (length(a) > 5) "long" else if (length(a) > 1) { "short" } else stop("empty")
size
y <- { u <- 2; u * 3 }
c(y, { u <- u + 1; u }, u)
sum(z <- 1:4); z
k <- 0
repeat { k <- k + 1; if (k %% 2 == 1) next; if (k > 4) break }
k
while ((k <- k - 4) > 0) print(k)
for (word in "whole") print(word)
for (level in c("1", "2")) print(level == 1)
switch(paste0("a", "b"), x = 1, ab = , cd = 2, 3)
found <- tryCatch({ step.one <- 1; stop("no ", "luck"); 2 }, error = function(e) conditionMessage(e))
found; step.one
tryCatch(as.numeric("x"), warning = function(w) "warned", finally = cat("done\n"))
inherits(try(stop("oops"), silent = TRUE), "try-error")
suppressWarnings(as.numeric("x"))
1 / 0; -1 / 0; (-8)^(1 / 3); 5 %% 0; !TRUE; 1 & 2; TRUE && 2
1:4 |> rev() |> head(2)
r"(a\b"c)"; 'it\'s "so"'; "\u00e9"; "\x41"
d <- data.frame(x = 1:3, y = c(2, 4, 6))
d[2, ]$y <- 0; d$y[3] <- 1; names(d)[1] <- "id"; d
attr(a, "unit") <- "cm"; a
w <- c(5, 6, 7); w[w > 5][1] <- 0; w
local({ inner <- 4; inner + 1 })
d$big[d$id > 1] <- "yes"; d
res <- list(); for (key in c("a", "b")) res[[key]]$n <- key; unlist(res)
for (i in 1:2) assign(paste0("fit.", i), i * 10); fit.2; get("fit.1")
options(warn = -1, digits = 4); pi; options(digits = 7)
