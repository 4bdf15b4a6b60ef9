# Writes the data and the right answers that the tests compare with, so that the tests need no R.
# Run it in this folder: Rscript expected.R   (R 4.2.2, dplyr 1.0.10, tidyr 1.3.0)
# Data: datasets::mtcars (Motor Trend 1974; Henderson and Velleman 1981), datasets::airquality
# (New York State Department of Conservation and the National Weather Service, 1973) and
# dplyr::starwars (SWAPI).
suppressPackageStartupMessages({
  library(dplyr)
  library(tidyr)
})
invisible(Sys.setlocale("LC_COLLATE", "C"))
options(dplyr.summarise.inform = FALSE)
# write.csv would write NaN as it writes NA, and the tests must tell them apart.
save <- function(x, to, na = "") {
  x <- as.data.frame(x)
  text <- which(vapply(x, is.character, TRUE))
  for (name in names(x)) {
    if (is.double(x[[name]]) && any(is.nan(x[[name]]))) x[[name]] <- as.character(x[[name]])
  }
  write.csv(x, to, row.names = FALSE, na = na, quote = if (length(text)) text else TRUE, fileEncoding = "UTF-8")
}

tidy_fit <- function(fit, cars) {
  model <- lm(mpg ~ ., cars)
  found <- suppressWarnings(coef(summary(model)))
  rows <- found[match(names(coef(model)), rownames(found)), ]
  rows[is.na(rows)] <- NaN
  text <- matrix(sprintf("%.15g", rows), ncol = 4, dimnames = list(NULL, c("estimate", "std_error", "statistic", "p_value")))
  data.frame(fit, term = names(coef(model)), text)
}
write.csv(rbind(tidy_fit("all", mtcars), tidy_fit("first 8 rows", mtcars[1:8, ]),
  tidy_fit("am=0", mtcars[mtcars$am == 0, ]), tidy_fit("am=1", mtcars[mtcars$am == 1, ])),
  "mtcars_fits.csv", row.names = FALSE, quote = FALSE)

sw <- starwars %>% transmute(id = row_number(), name, height, mass, sex, homeworld, species)
air <- airquality %>% transmute(id = row_number(), Ozone, Solar.R, Wind, Temp, Month, Day) %>% filter(Day <= 12)
worlds <- tibble(homeworld = c("Tatooine", "Naboo", "Hoth", NA), name = c("desert", "lakes", "ice", "nowhere"), suns = c(2L, 1L, NA, 0L))
# No column is a key: values tie, whole rows repeat, and x has both NA and NaN.
ties <- tibble(
  g = c("b", "a", "b", "a", NA, "a", "b", "a", "b", "a", NA, "b", "a", "b"),
  k = c(2L, 1L, 1L, 2L, 1L, 1L, NA, 2L, 2L, 1L, 1L, 1L, NA, 2L),
  x = c(0.5, NaN, 2.5, 0.5, NA, 2.5, -1.5, NA, 0.5, NaN, 2.5, NaN, 4.5, 0.5),
  y = c(9L, 4L, 7L, 1L, 8L, 6L, 3L, 5L, 9L, 4L, 2L, 7L, 0L, 3L))
sorted <- ties %>% arrange(k)
save(sw, "starwars.csv")
save(air, "airquality.csv")
save(worlds, "worlds.csv")
save(ties, "ties.csv")

few <- sw %>% select(id, name, homeworld) %>% head(40)
tall <- sw %>% filter(height > 180) %>% select(sex, species)
heavy <- sw %>% filter(mass > 80) %>% select(species, sex)
pipelines <- list(
  select = sw %>% select(mass, name) %>% head(30),
  select_helpers = air %>% select(ends_with("p") | starts_with("S") | matches("^M")) %>% head(8),
  select_by_type = sw %>% select(where(is.numeric) & !contains("id")) %>% head(30),
  select_keeps_groups = sw %>% group_by(sex) %>% select(sex, name) %>% head(5),
  drop = air %>% select(-Solar.R, -id) %>% head(8),
  rename = air %>% rename(sun = Solar.R) %>% head(8),
  rename_with = air %>% rename_with(tolower) %>% head(3),
  relocate = air %>% relocate(Month, Day) %>% head(3),
  relocate_after = air %>% relocate(Ozone, id, .after = Temp) %>% head(3),
  relocate_before = air %>% relocate(Day, .before = Wind) %>% head(3),
  mutate_sees_earlier = sw %>% transmute(height, mass) %>% mutate(height = height / 100, bmi = mass / height^2, big = bmi > 30) %>% head(30),
  mutate_across = air %>% mutate(across(c(Ozone, Solar.R), ~ .x * 2L, .names = "{col}_2")) %>% head(12),
  mutate_whole_table = air %>% transmute(id, above = Ozone - mean(Ozone, na.rm = TRUE)),
  mutate_grouped = air %>% group_by(Month) %>% transmute(id, z = (Ozone - mean(Ozone, na.rm = TRUE)) / sd(Ozone, na.rm = TRUE), n = n()),
  mutate_null_group = sw %>% group_by(sex) %>% transmute(id, kinds = n_distinct(species, na.rm = TRUE)),
  mutate_nested_aggregate = air %>% group_by(Month) %>% transmute(id, spread = max(abs(Temp - mean(Temp)))),
  case_when = sw %>% transmute(id, size = case_when(height > 200 ~ "tall", height > 150 ~ "middle", TRUE ~ "other"), m = coalesce(mass, 0)),
  text = sw %>% transmute(a = toupper(substr(name, 1, 3)), b = nchar(name), c = gsub("[aeiou]", "", name), d = grepl("Sky", name)) %>% head(20),
  filter_drops_null = sw %>% filter(mass > 100, height < 230),
  filter_not = sw %>% filter(!(species == "Human") & sex %in% c("female", "none")),
  filter_grouped = sw %>% group_by(sex) %>% filter(height == max(height, na.rm = TRUE)),
  filter_group_size = sw %>% group_by(homeworld) %>% filter(n() >= 10) %>% select(homeworld, id),
  if_any = air %>% filter(if_any(everything(), is.na)),
  if_all = air %>% filter(if_all(c(Ozone, Temp), ~ .x > 70)),
  arrange_nulls_last = air %>% arrange(Ozone) %>% select(id),
  arrange_desc_nulls_last = sw %>% arrange(desc(sex), desc(mass)) %>% select(id),
  arrange_is_stable = sw %>% arrange(name) %>% arrange(sex) %>% select(name),
  distinct = sw %>% distinct(sex, species),
  distinct_keep_all = sw %>% arrange(desc(height)) %>% distinct(sex, .keep_all = TRUE),
  slice_max_with_ties = air %>% group_by(Month) %>% slice_max(Temp, n = 2),
  slice_min = sw %>% slice_min(height, n = 4),
  slice_head = air %>% group_by(Month) %>% slice_head(n = 2),
  summarise = air %>% summarise(n = n(), m = mean(Ozone, na.rm = TRUE), md = as.double(median(Ozone, na.rm = TRUE)), q = quantile(Wind, 0.9, names = FALSE), v = var(Wind), r = cor(Wind, Temp)),
  summarise_grouped = sw %>% group_by(sex) %>% summarise(n = n(), top = max(height, na.rm = TRUE), twice = top * 2L),
  summarise_across = air %>% select(-id) %>% group_by(Month) %>% summarise(across(everything(), ~ mean(.x, na.rm = TRUE))),
  summarise_peels_a_level = sw %>% group_by(sex, species) %>% summarise(n = n()) %>% mutate(share = n / sum(n)),
  summarise_first_last = air %>% arrange(desc(Wind)) %>% group_by(Month) %>% summarise(a = first(Ozone), b = last(id), days = paste(Day, collapse = " ")),
  summarise_nested = air %>% group_by(Month) %>% summarise(ss = sum((Temp - mean(Temp))^2)),
  count = sw %>% count(sex, homeworld),
  ranks = air %>% group_by(Month) %>% transmute(id, a = row_number(Temp), b = min_rank(desc(Temp)), c = dense_rank(Temp), d = percent_rank(Temp), e = cume_dist(Temp), f = ntile(Temp, 5)),
  lag_lead = air %>% group_by(Month) %>% transmute(id, a = lag(Ozone), b = lead(Temp, 2, default = 0L), c = row_number()),
  order_outlives_its_column = air %>% arrange(desc(Wind)) %>% select(id, Temp) %>% mutate(before = lag(Temp)),
  running = air %>% group_by(Month) %>% transmute(id, a = cumsum(Temp), b = cummean(Wind), c = cummin(Temp), d = cummax(Wind)),
  inner_join = few %>% inner_join(worlds, by = "homeworld", suffix = c("_x", "_y"), na_matches = "never"),
  left_join = few %>% left_join(worlds, by = "homeworld", suffix = c("_x", "_y"), na_matches = "never"),
  right_join = few %>% right_join(worlds, by = "homeworld", suffix = c("_x", "_y"), na_matches = "never"),
  full_join = few %>% full_join(worlds, by = "homeworld", suffix = c("_x", "_y"), na_matches = "never"),
  semi_join = few %>% semi_join(worlds, by = "homeworld", na_matches = "never"),
  anti_join = few %>% anti_join(worlds, by = "homeworld", na_matches = "never"),
  join_null_keys = few %>% inner_join(worlds, by = "homeworld", suffix = c("_x", "_y")),
  join_other_names = few %>% left_join(worlds %>% select(planet = homeworld, suns), by = c(homeworld = "planet"), na_matches = "never"),
  self_join = few %>% head(6) %>% inner_join(few %>% head(6), by = "homeworld", suffix = c("_x", "_y")),
  cross_join = worlds %>% select(name) %>% inner_join(worlds %>% select(name, suns), by = character(), suffix = c("_x", "_y")),
  union = union(tall, heavy),
  union_all = union_all(tall, heavy),
  intersect = intersect(tall, heavy),
  setdiff = setdiff(tall, heavy),
  pivot_longer = air %>% head(6) %>% select(id, Ozone, Solar.R, Wind) %>% pivot_longer(-id, names_to = "what", values_to = "value"),
  pivot_wider = air %>% select(Day, Month, Ozone) %>% pivot_wider(names_from = Month, values_from = Ozone, names_sort = TRUE),
  pivot_wider_aggregate = sw %>% filter(species %in% c("Human", "Droid")) %>% select(species, sex, id) %>% pivot_wider(names_from = sex, values_from = id, values_fn = sum, names_sort = TRUE),
  drop_na = air %>% drop_na(),
  drop_na_some = sw %>% drop_na(mass, sex) %>% select(id),
  replace_na = sw %>% replace_na(list(mass = 0, sex = "unknown")) %>% select(mass, sex),
  unnest = sw %>% head(8) %>% transmute(id, word = strsplit(name, " ")) %>% unnest(word),
  ties_arrange = ties %>% arrange(desc(k)),
  ties_arrange_nan = ties %>% arrange(desc(x)),
  ties_arrange_twice = ties %>% arrange(x) %>% arrange(g),
  ties_arrange_after_window = ties %>% group_by(g) %>% mutate(top = max(y)) %>% arrange(k),
  ties_head = sorted %>% head(5),
  ties_slice_tail = sorted %>% slice_tail(n = 4),
  ties_slice_tail_grouped = sorted %>% group_by(g) %>% slice_tail(n = 2) %>% arrange(g),
  ties_slice_max_nan = ties %>% slice_max(x, n = 2),
  ties_slice_min_computed = ties %>% slice_min(abs(y - mean(y)), n = 5),
  ties_distinct = sorted %>% distinct(g, .keep_all = TRUE),
  ties_lag = sorted %>% group_by(g) %>% mutate(i = row_number(), before = lag(y), total = cumsum(y)),
  ties_lag_of_a_frame = ties %>% group_by(g) %>% mutate(before = lag(y)),
  ties_ranks_of_missing = sorted %>% mutate(a = row_number(x), b = min_rank(desc(x)), c = dense_rank(x), d = percent_rank(x), e = cume_dist(x), f = ntile(x, 3)),
  ties_first_last = sorted %>% group_by(g) %>% summarise(a = first(y), b = last(y), all = paste(y, collapse = " ")),
  ties_rolling_median = sorted %>% mutate(m = vapply(seq_along(y), function(i) as.double(median(y[max(1, i - 2):i])), 0)),
  ties_mutate_keeps_groups = sorted %>% group_by(k) %>% mutate(k = 0L, m = mean(y + k)),
  ties_group_by_expression = ties %>% group_by(odd = y %% 2L) %>% summarise(n = n()),
  ties_join_order = sorted %>% left_join(ties %>% select(k, y), by = "k", suffix = c("", "_other"), na_matches = "never"),
  ties_pivot_longer = sorted %>% select(g, k, y) %>% pivot_longer(c(k, y), names_to = "what", values_to = "value"),
  ties_unpack = sorted %>% transmute(s = tibble(k, y), g) %>% unpack(s),
  ties_drop_nan = ties %>% drop_na(x),
  ties_replace_nan = ties %>% replace_na(list(x = 0))
)
out <- file("pipelines.txt", "w", encoding = "UTF-8")
for (name in names(pipelines)) {
  writeLines(paste("###", name), out)
  writeLines(paste(vapply(pipelines[[name]], typeof, ""), collapse = " "), out)
  save(pipelines[[name]], out, na = "NA")
}
close(out)
