# Writes the files beside it.
mixed <- data.frame(i = 1:4, d = c(1.5, NA, NaN, Inf), s = c("a", NA, "", "\u00e9\U1F600"), l = c(TRUE, FALSE, NA, TRUE),
                    f = factor(c("lo", "hi", NA, "lo")), day = as.Date(c("2018-03-25", NA, "1970-01-01", "1969-12-31")),
                    n = as.character(1:4), m = as.character(c(1e5, 0.1, 123456, NA)), sorted = sort(c(3, 1, 2, 4)))
attr(mixed, "code") <- list(compiler::cmpfun(function(x) if (x) stop("ran") else x + 1), y ~ x, new.env(), sum, 1i, asNamespace("stats"))
saveRDS(mixed, "mixed-3.rds", version = 3)
