# Writes the samples r.* and r-*. Run it in ../samples, with jsonlite.
mixed <- data.frame(
  i = 1:3, d = c(1.5, NA, Inf), s = c("NA", NA, "\u00e9"), l = c(TRUE, NA, FALSE), f = factor(c("lo", NA, "hi")),
  day = as.Date(c("2026-03-14", NA, "1969-12-31")))
saveRDS(mixed, "r.rds")
saveRDS(mixed, "r-xz.rds", compress = "xz", version = 2)
saveRDS(mixed, "r-bzip2.rds", compress = "bzip2")
saveRDS(mixed, "r-plain.rds", compress = FALSE)
write.csv(mixed, "r.csv", row.names = FALSE)
jsonlite::write_json(mixed[-2], "r.json")
saveRDS(head(mtcars[1:2], 2), "r-mtcars.rds")
saveRDS(lm(mpg ~ 1, head(mtcars, 2)), "r-model.rds")
save(mixed, file = "r.RData")
