predict_options <- NULL
# Scores with the model in model_file as vetiver's handlers do, and needs neither vetiver nor bundle.
# Everything is local, since a formula looks in the global environment for a variable that the data lacks.
local({
  # A bundle carries the function that restores it, which calls two helpers of the bundle package.
  unbundle <- function(x) {
    if (!inherits(x, "bundle")) return(x)
    swap_element <- function(x, ...) {
      path <- c(...)
      part <- Reduce(function(parent, name) parent[[name]], path, x)
      if (inherits(part, "bundle")) x[[path]] <- unbundle(part)
      x
    }
    helpers <- list(unbundle = unbundle, swap_element = swap_element)
    lookup <- function(package, name) {
      package <- as.character(substitute(package))
      name <- as.character(substitute(name))
      if (package == "bundle" && name %in% names(helpers)) helpers[[name]] else getExportedValue(package, name)
    }
    situate <- x[["situate"]]
    environment(situate) <- list2env(list(`::` = lookup), parent = environment(situate))
    situate(x[["object"]])
  }

  pinned <- readRDS(model_file)
  is_vetiver <- is.list(pinned) && !is.object(pinned) && "model" %in% names(pinned)
  model <- unbundle(if (is_vetiver) pinned[["model"]] else pinned)
  prototype <- if (is_vetiver) as.list(pinned[[if ("ptype" %in% names(pinned)) "ptype" else "prototype"]])
  has_formula <- inherits(model, "lm")
  if (has_formula) prototype <- prototype[!grepl("(", names(prototype), fixed = TRUE)]

  workflows <- if (inherits(model, "workflow")) list(model) else if (inherits(model, "model_stack")) model$member_fits
  blueprints <- lapply(workflows, function(workflow) workflow$pre$mold$blueprint)
  takes_new_levels <- length(blueprints) > 0L && all(vapply(blueprints, function(b) isTRUE(b$allow_novel_levels), TRUE))
  recipes <- if (inherits(model, "recipe")) list(model) else lapply(blueprints, function(b) b$recipe)
  steps <- do.call(c, lapply(recipes, function(recipe) recipe$steps))
  computes_freely <- has_formula || any(vapply(steps, inherits, TRUE, c("step_mutate", "step_mutate_at")))
  for (step in steps) {
    if (inherits(step, c("step_arrange", "step_sample", "step_slice")) && !isTRUE(step$skip)) {
      stop("the model's recipe moves rows in ", class(step)[1L], ", so its predictions would land on other rows. ",
           "Fit it with skip = TRUE in that step.", call. = FALSE)
    }
  }

  as_level <- function(values, like, name) {
    labels <- as.character(values)
    if (is.numeric(values)) {
      # R spells the level 100000 in two ways, by whether the model saw an integer or a double.
      known <- match(values, suppressWarnings(as.numeric(levels(like))), incomparables = NA)
      labels[!is.na(known)] <- levels(like)[known[!is.na(known)]]
    }
    new <- setdiff(labels, c(levels(like), NA))
    if (length(new) && !takes_new_levels) {
      stop("column `", name, "` has the value \"", new[1L], "\", which the model has never seen. Its levels are: ",
           toString(levels(like), width = 300L), ". Filter such rows out, or make the value null.", call. = FALSE)
    }
    factor(labels, c(levels(like), new), ordered = is.ordered(like))
  }

  as_prototype <- function(values, like, name) {
    if (is.factor(like)) return(as_level(values, like, name))
    if (is.numeric(like) && !is.object(like) && !is.numeric(values)) stop("column `", name, "` must be a number.", call. = FALSE)
    if (inherits(like, "POSIXct")) attr(values, "tzone") <- attr(like, "tzone")
    is_whole <- is.integer(like) && !is.object(like) && !any(is.nan(values)) &&
      all(values == round(values) & abs(values) <= .Machine$integer.max, na.rm = TRUE)
    if (is_whole) as.integer(values) else values
  }

  fit_input <- function(x) {
    absent <- setdiff(names(prototype), names(x))
    if (length(absent)) stop("the input lacks columns of the model's prototype: ", toString(absent), call. = FALSE)
    for (name in names(prototype)) x[[name]] <- as_prototype(x[[name]], prototype[[name]], name)
    if (length(prototype) && !has_formula && is.null(workflows)) x[names(prototype)] else x
  }

  # The data is named in the call, and not put in it, so that no error prints it.
  run <- function(f, x) do.call(f, c(list(quote(model), quote(x)), as.list(predict_options)), envir = environment())
  predictions <- function(x) {
    if (inherits(model, "ranger")) run(predict, x)$predictions
    else if (inherits(model, "xgb.Booster")) run(predict, getExportedValue("xgboost", "xgb.DMatrix")(as.matrix(x)))
    else if (inherits(model, "kproto")) run(predict, x)$cluster
    else if (inherits(model, "Learner")) model$predict_newdata(x)$response
    else if (inherits(model, "recipe")) run(getExportedValue("recipes", "bake"), x)
    else run(predict, x)
  }

  values_of <- function(result, rows) {
    unlist(lapply(as.data.frame(result)[rows, , drop = FALSE], as.vector), use.names = FALSE)
  }
  differ <- function(a, b) !isTRUE(all.equal(a, b, tolerance = 1e-6))
  quietly <- function(x) tryCatch(suppressWarnings(predictions(x)), error = function(e) NULL)

  # A term such as x - mean(x) would give each batch its own answers. Two rows are scored alone to find one.
  require_row_by_row <- function(x, result) {
    scored <- which(!is.na(as.data.frame(result)[[1L]]))
    for (row in unique(c(head(scored, 1L), tail(scored, 1L)))) {
      alone <- quietly(x[row, , drop = FALSE])
      if (NROW(alone) == 1L && differ(values_of(alone, 1L), values_of(result, row)) &&
          identical(alone, quietly(x[row, , drop = FALSE]))) {
        stop("the model's prediction for a row depends on the other rows, as with mean(x) in a formula or step_mutate, ",
             "so it would change with the partitions. Fit it with scale() or step_center(), which keep their constants.", call. = FALSE)
      }
    }
  }

  # Nothing tells the zone in which a time was trained, unless the prototype has the column.
  require_no_zone <- function(x, result) {
    times <- setdiff(names(x)[vapply(x, inherits, TRUE, "POSIXct")], names(prototype))
    for (zone in if (length(times)) c("Etc/GMT-14", "Etc/GMT+11")) {
      for (name in times) attr(x[[name]], "tzone") <- zone
      if (differ(quietly(x), result)) {
        stop("the model's formula reads the clock time of ", toString(times), ", and the pin does not tell in which time zone. ",
             "Pin it with a prototype that has the column, as in vetiver_model(save_prototype = data[0, columns]).", call. = FALSE)
      }
    }
  }

  # Columns are named as tidymodels names them: .pred, or .pred_ and the name of each output.
  function(x) {
    x <- fit_input(x)
    result <- predictions(x)
    if (NROW(result) == nrow(x) && (is.atomic(result) || is.data.frame(result))) {
      if (computes_freely && nrow(x) > 1L) require_row_by_row(x, result)
      if (has_formula) require_no_zone(x, result)
    }
    if (is.atomic(result) && NCOL(result) == 1L) {
      columns <- list(.pred = if (is.null(dim(result))) unname(result) else as.vector(result))
    } else if (is.data.frame(result) || is.matrix(result)) {
      columns <- lapply(as.list(as.data.frame(result)), function(column) if (is.atomic(column)) unname(column) else column)
      names(columns) <- ifelse(startsWith(names(columns), "."), names(columns), paste0(".pred_", names(columns)))
    } else {
      stop("predict() gave an object of class ", class(result)[1L], ", which is no vector, matrix or data frame. ",
           "Download the pin, and score with an R function of your own.", call. = FALSE)
    }
    structure(columns, class = "data.frame", row.names = .set_row_names(NROW(result)))
  }
})
