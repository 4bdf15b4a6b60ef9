# The R side of Worker.java, which describes the messages. It needs only base R.
# The script runs in the global environment, and all of this lies outside it, so neither can mask the other.
local(envir = new.env(parent = baseenv()), {
  DONE <- 1L; FRAME <- 2L; UNNAMED <- 3L; NEXT <- 4L; WARNING <- 5L; FAILED <- 6L; REFUSED <- 7L
  MAX_WARNINGS <- 50L
  UNREAD_STATUS <- 113L

  # ---- Messages ----

  connect <- function() {
    settings <- list("127.0.0.1", as.integer(Sys.getenv("KINDLING_PORT")),
                     blocking = TRUE, open = "a+b", timeout = 31 * 86400)
    if ("options" %in% names(formals(socketConnection))) settings$options <- "no-delay"
    connection <- do.call(socketConnection, settings)
    writeBin(charToRaw(Sys.getenv("KINDLING_TOKEN")), connection)
    Sys.unsetenv(c("KINDLING_PORT", "KINDLING_TOKEN"))
    connection
  }

  receive <- function() {
    sizes <- readBin(channel, "integer", 2L, endian = "little")
    if (length(sizes) < 2L) quit(save = "no")
    words <- readBin(readBin(channel, "raw", sizes[2L]), "character", sizes[1L])
    Encoding(words) <- "UTF-8"
    words
  }

  # After half an object the channel is of no use, so the worker ends, with a status that says why.
  receive_object <- function() {
    tryCatch(unserialize(channel), error = function(e) {
      writeLines(conditionMessage(e), getConnection(2L))
      quit(save = "no", status = UNREAD_STATUS, runLast = FALSE)
    })
  }

  outbox <- NULL
  PLACES <- c(1L, 256L, 65536L, 16777216L)
  post <- function(kind, body) outbox <<- c(outbox, as.raw(c(kind, 0L, 0L, 0L, length(body) %/% PLACES %% 256L)), body)
  post_words <- function(kind, words) {
    post(kind, unlist(lapply(enc2utf8(as.character(words)), function(word) c(charToRaw(word), as.raw(0L)))))
  }
  send <- function() {
    writeBin(outbox, channel)
    outbox <<- NULL
  }

  refuse <- function(problem, fix) {
    stop(structure(list(message = problem, fix = fix), class = c("kindling_refusal", "error", "condition")))
  }

  # Runs work(1) to work(count). Each call's reply is sent before the next begins, so a crash loses no other's result.
  # Setting the handlers takes long beside a quick function, so they stay until a call fails.
  answer <- function(count, work) {
    at <- 0L
    warned <- frames <- NULL
    working <- FALSE
    printed <- getConnection(2L)
    done <- as.raw(c(DONE, integer(7L)))
    end_call <- function(failure) {
      for (text in warned) post_words(WARNING, text)
      if (is.null(failure)) outbox <<- c(outbox, done) else post_failure(failure, frames)
      warned <<- frames <<- NULL
      writeLines("\036\037", printed)
      send()
    }
    while (at < count) {
      failure <- tryCatch(
        withCallingHandlers(
          while (at < count) {
            at <- at + 1L
            working <- TRUE
            work(at)
            working <- FALSE
            end_call(NULL)
          },
          warning = function(w) {
            if (getOption("warn") >= 2L) return()
            if (getOption("warn") >= 0L && length(warned) < MAX_WARNINGS) warned <<- union(warned, conditionMessage(w))
            tryInvokeRestart("muffleWarning")
          },
          error = function(e) frames <<- user_frames(sys.calls(), lapply(seq_len(sys.nframe()), sys.function))),
        error = identity)
      # An error between calls, as from a time limit that one has left behind, ends the worker: no call may get two replies.
      if (!is.null(failure)) if (working) end_call(failure) else stop(failure)
      working <- FALSE
    }
  }

  post_failure <- function(failure, frames) {
    if (inherits(failure, "kindling_refusal")) {
      post_words(REFUSED, c(failure$message, failure$fix))
    } else {
      post_words(FAILED, c(class(failure)[1L], paste(conditionMessage(failure), collapse = "\n"), note(failure), frames))
    }
  }

  # ---- Tracebacks, which show names and never arguments ----

  call_name <- function(call) {
    head <- if (is.call(call)) call[[1L]]
    if (is.call(head) && is.name(head[[1L]]) && as.character(head[[1L]]) %in% c("::", ":::")) return(deparse(head))
    if (!is.name(head)) "function" else if (identical(head, quote(.fn))) entry_name else as.character(head)
  }

  note <- function(failure) {
    text <- conditionMessage(failure)[1L]
    where <- call_name(conditionCall(failure))
    if (inherits(failure, "packageNotFoundError")) {
      "A package travels if the script names it, as in library(name) or name::f, and is passed straight to the verb."
    } else if (isTRUE(grepl("is missing, with no default", text, fixed = TRUE, useBytes = TRUE))) {
      "A parameter gets a value from with(name, value), or the group's key if it is named `key` or like a key column."
    } else if (where == make.names(where) && !where %in% c(entry_name, "eval", "parse")) {
      paste0("in ", where, "()")
    } else {
      ""
    }
  }

  # The name, file and line of each call in the user's files, the innermost first.
  user_frames <- function(calls, functions) {
    file_of <- function(ref) {
      file <- attr(ref, "srcfile")
      if (is.null(file$filename) || !is.null(file$original) || !file.exists(file.path(home, file$filename))) NA else file$filename
    }
    frames <- character()
    for (i in seq_len(length(calls) - 1L)) {
      own <- attr(functions[[i]], "srcref")
      place <- attr(calls[[i + 1L]], "srcref")
      name <- call_name(calls[[i]])
      if (!is.na(file_of(own))) {
        # A function without braces has no statement of its own to point to.
        inside <- identical(file_of(place), file_of(own)) && place[1L] >= own[1L] && place[3L] <= own[3L]
        frames <- c(name, file_of(own), (if (inside) place else own)[1L], frames)
      } else if (!is.na(file_of(place)) && !identical(frames[2:3], c(file_of(place), as.character(place[1L])))) {
        frames <- c(if (name == "eval") "top level" else name, file_of(place), place[1L], frames)
      }
    }
    if (length(frames) == 0L && !is.null(top_line)) c("top level", main, top_line) else frames
  }

  # ---- Numbers that no double holds, which travel as text ----

  not_a_double <- function(x) {
    refuse(paste0("column `", attr(x, "column"), "` has numbers that R's doubles cannot hold, so R got them as text and cannot compute with them"),
           "Use as.numeric() to round them, bit64::as.integer64() to keep integers exact, or as.character() for labels.")
  }
  is_exact <- function(x) inherits(x, "exact_number")
  like <- function(digits, exact) structure(digits, column = attr(exact, "column"), class = class(exact))
  keeping_class <- function(x, ...) like(NextMethod(), x)

  # The one spelling of each number. R's own as.character() would give 1e+05, and at most 15 digits.
  digits_of <- function(x, exact) {
    if (is.numeric(x) && !is.object(x)) {
      if (any(abs(x) >= 2^53, na.rm = TRUE)) not_a_double(exact)
      x <- ifelse(is.na(x), NA, ifelse(x == round(x), sprintf("%.0f", x + 0), formatC(x, digits = 15L, format = "fg", width = 1L)))
    }
    sub("(\\.[0-9]*[1-9])0+$|\\.0+$", "\\1", as.character(x))
  }
  on_digits <- function(f, x, y, ...) {
    exact <- if (is_exact(x)) x else y
    f(digits_of(x, exact), digits_of(y, exact), ...)
  }

  # These three would compare the text with numbers by R's spelling, and have no method that could mend that.
  exact_masks <- list(
    match = function(x, table, ...) if (is_exact(x) || is_exact(table)) on_digits(match, x, table, ...) else match(x, table, ...),
    `%in%` = function(x, table) if (is_exact(x) || is_exact(table)) on_digits(`%in%`, x, table) else x %in% table,
    merge = function(x, y, ...) {
      if (is.data.frame(x) && is.data.frame(y) && any(vapply(c(x, y), is_exact, TRUE))) {
        named <- function(side) if (side %in% names(list(...))) list(...)[[side]] else intersect(names(x), names(y))
        for (pair in Map(list, named("by.x"), named("by.y"))) {
          left <- x[[pair[[1L]]]]
          right <- y[[pair[[2L]]]]
          if (is_exact(left) && is.numeric(right)) y[[pair[[2L]]]] <- like(digits_of(right, left), left)
          if (is_exact(right) && is.numeric(left)) x[[pair[[1L]]]] <- like(digits_of(left, right), right)
        }
      }
      merge(x, y, ...)
    })

  exact_methods <- list(
    `[` = keeping_class, `[[` = keeping_class, unique = keeping_class,
    `[<-` = function(x, ..., value) like(`[<-`(as.character(x), ..., value = digits_of(value, x)), x),
    c = function(...) like(unlist(lapply(list(...), digits_of, ..1)), ..1),
    Math = function(x, ...) not_a_double(x),
    # A model would take the text for a factor.
    makepredictcall = function(var, call) not_a_double(var),
    mean = function(x, ...) not_a_double(x),
    Summary = function(..., na.rm) not_a_double(..1),
    Ops = function(e1, e2) {
      if (.Generic %in% c("==", "!=")) on_digits(get(.Generic), e1, e2) else not_a_double(if (is_exact(e1)) e1 else e2)
    },
    xtfrm = function(x) {
      digits <- sub("-", "", as.vector(x), fixed = TRUE)
      padded <- paste0(strrep("0", 80L - nchar(sub("\\..*", "", digits))), digits)
      ifelse(startsWith(as.vector(x), "-"), -1L, 1L) * match(padded, sort(unique(padded), method = "radix"))
    })

  # ---- Loading the script ----

  read_values <- function(words) {
    at <- 0L
    word <- function() words[at <<- at + 1L]
    value <- function() {
      switch(word(),
        null = NULL,
        single = { column <- receive_object()[[1L]]; if (is.list(column)) column[[1L]] else column },
        vector = receive_object()[[1L]],
        frame = receive_object(),
        file = word(),
        list = lapply(seq_len(as.integer(word())), function(i) value()),
        map = { keys <- value(); structure(value(), names = as.character(keys)) },
        record = { keys <- value(); structure(value(), names = keys) })
    }
    value()
  }

  assigned_name <- function(expression) {
    is_assignment <- is.call(expression) && is.name(expression[[1L]]) && as.character(expression[[1L]]) %in% c("<-", "=", "<<-")
    if (is_assignment && is.name(expression[[2L]])) as.character(expression[[2L]]) else ""
  }

  reads <- function(code, name) {
    if (!is.call(code)) return(identical(code, as.name(name)))
    parts <- if (identical(code[[1L]], quote(`$`))) as.list(code)[2L] else if (assigned_name(code) != "") as.list(code)[3L] else as.list(code)
    any(vapply(parts, reads, TRUE, name))
  }

  # A top-level assignment to a name that has been given a value is only its default, unless it reads the name.
  is_default <- function(code) assigned_name(code) %in% names(values) && !reads(code[[3L]], assigned_name(code))

  without_defaults <- function(code) {
    if (is_default(code)) return(without_defaults(code[[3L]]))
    if (is.call(code) && is.name(code[[1L]]) && as.character(code[[1L]]) %in% c("<-", "=", "{", "(", "if", "try", "tryCatch")) {
      for (i in seq_along(code)[-1L]) if (is.call(code[[i]])) code[i] <- list(without_defaults(code[[i]]))
    }
    code
  }

  load_script <- function(wanted, unmentioned) {
    if (getRversion() < "4.0.0") refuse(paste("this is R", getRversion()), "Kindling needs R 4.0 or later.")
    list2env(values, globalenv())
    lines <- sub("^\ufeff", "", readLines(main, encoding = "UTF-8", warn = FALSE))
    expressions <- parse(text = lines, srcfile = srcfilecopy(main, lines), keep.source = TRUE, encoding = "UTF-8")
    found <- NULL
    for (i in seq_along(expressions)) {
      name <- assigned_name(expressions[[i]])
      if (is_default(expressions[[i]]) && assigned_name(expressions[[i]][[3L]]) == "") next
      top_line <<- attr(expressions, "srcref")[[i]][1L]
      result <- eval(without_defaults(expressions[[i]]), globalenv())
      last <- i == length(expressions) && name == ""
      if (last && inherits(result, "formula") && length(result) == 2L) {
        result <- as.function(c(alist(.x = , .y = , . = .x), result[[2L]]), globalenv())
      }
      if (is.function(result) && (last || name != "")) {
        found <- result
        entry_name <<- if (name == "") "function" else name
      }
    }
    if (wanted != "") {
      found <- get0(wanted, globalenv(), mode = "function", inherits = FALSE)
      entry_name <<- wanted
    }
    if (is.null(found)) {
      defined <- Filter(function(name) is.function(get(name, globalenv())), ls(globalenv()))
      refuse(trimws(paste(main, "defines no function", wanted)),
             if (length(defined)) paste("Its functions are:", toString(defined)) else "Write one, such as function(x) nrow(x).")
    }
    parameters <<- as.character(names(formals(args(found))))
    unused <- if (!"..." %in% parameters) setdiff(unmentioned, parameters)
    if (length(unused)) {
      refuse(paste0("with(\"", unused[1L], "\", ...) has no use: the script does not mention that name"),
             paste("The function's parameters are:", toString(parameters)))
    }
    # The function's first line stands in when no call on the stack has a place.
    top_line <<- attr(found, "srcref")[1L]
    .fn <<- found
  }

  # A function of the frames and the key, which calls the user's with what its parameters ask for.
  caller <- function(sides, key_names) {
    arguments <- list(quote(.first), quote(.second))[seq_len(sides)]
    others <- parameters[-seq_len(sides)]
    required <- vapply(others, function(name) identical(formals(args(.fn))[[name]], quote(expr = )), TRUE)
    for (name in if ("..." %in% parameters) setdiff(names(values), parameters[seq_len(sides)]) else intersect(others, names(values))) {
      arguments[[name]] <- call("[[", quote(values), name)
    }
    for (name in setdiff(others, c(names(values), "..."))) {
      column <- match(tolower(name), tolower(key_names))
      if (name == "emit") {
        arguments[[name]] <- quote(emit)
      } else if (!required[[name]] || length(key_names) == 0L) {
        next
      } else if (!is.na(column)) {
        arguments[[name]] <- call("[[", quote(.key), column)
      } else if (name %in% c("key", "keys", "group", "grp", "k", "g", ".y")) {
        arguments[[name]] <- if (length(key_names) == 1L && name != ".y") quote(.key[[1L]]) else quote(.key)
      }
    }
    as.function(c(alist(.first = , .second = , .key = ), as.call(c(quote(.fn), arguments))), environment(caller))
  }

  # ---- Results ----

  is_plain_list <- function(x) is.list(x) && (!is.object(x) || inherits(x, c("list", "AsIs"))) && !is.data.frame(x)

  post_columns <- function(kind, columns, rows) {
    for (i in seq_along(columns)) if (is.list(columns[[i]]) && inherits(columns[[i]], "POSIXlt")) columns[[i]] <- as.POSIXct(columns[[i]])
    attributes(columns) <- list(names = as.character(names(columns)), class = "data.frame", row.names = c(NA, -rows))
    body <- serialize(columns, NULL, xdr = FALSE, version = 2L)
    if (length(body) > 2e9) refuse("the result takes more than 2 GB", "Return it in pieces, with applyBatches.")
    post(kind, body)
  }

  post_named_list <- function(value) {
    columns <- lapply(value, function(item) {
      if (is.null(item)) NA
      else if (inherits(item, "POSIXlt")) as.POSIXct(item)
      else if ((is.atomic(item) && !is.raw(item)) || (is_plain_list(item) && is.null(names(item)))) item
      else list(item)
    })
    sizes <- vapply(columns, NROW, 0L)
    rows <- max(sizes)
    if (!all(sizes %in% c(1L, rows))) {
      refuse(paste("the elements of the returned list differ in length:", toString(paste0(names(columns), " (", sizes, ")"))),
             "Give each the same length, or one. To keep a vector in one cell, wrap it in list().")
    }
    for (i in which(sizes != rows)) {
      columns[[i]] <- if (is.matrix(columns[[i]])) columns[[i]][rep(1L, rows), , drop = FALSE] else columns[[i]][rep(1L, rows)]
    }
    post_columns(FRAME, columns, rows)
  }

  # Row names that are the input's, in another order, show that the function has moved the rows.
  require_in_step <- function(value) {
    if (is.list(value) && !is.null(names(value))) for (column in value) if (is.atomic(column) || is.data.frame(column)) require_in_step(column)
    labels <- if (is.data.frame(value) || is.matrix(value)) rownames(value) else if (is.atomic(value)) names(value)
    places <- match(labels, as.character(seq_along(labels)))
    if (!anyNA(places) && !anyDuplicated(places) && is.unsorted(places)) {
      refuse("the function returned its rows in another order than it got them, as their names show",
             "Return them in the input's order. If they are in it, remove the names with unname() or rownames(x) <- NULL.")
    }
  }

  # Once columns are declared, the user has seen which there are.
  warn_of_labels <- function(value) {
    labels <- if (is.data.frame(value) || (is.matrix(value) && !is.table(value))) rownames(value) else if (is.atomic(value) && !is.table(value)) names(value)
    labels <- labels[!grepl("^[0-9.]*$", labels, useBytes = TRUE)]
    if (length(labels) && !any(vapply(if (is.list(value)) value, function(column) is.character(column) && all(labels %in% column), TRUE))) {
      warning("the result's names, such as \"", labels[1L], "\", are dropped. To keep them, put them in a column.")
    }
  }

  post_result <- function(value) {
    if (in_step) require_in_step(value)
    if (length(declared) == 0L) warn_of_labels(value)
    if (is.data.frame(value)) {
      post_columns(FRAME, unclass(value), .row_names_info(value, 2L))
    } else if (is.null(value) || identical(value, list())) {
      NULL
    } else if (is.table(value) && !is.null(dim(value))) {
      post_result(as.data.frame(value, stringsAsFactors = FALSE))
    } else if (is.matrix(value)) {
      columns <- lapply(seq_len(ncol(value)), function(j) unname(value[, j]))
      names(columns) <- if (!is.null(colnames(value))) colnames(value) else if (ncol(value) == 1L) "x" else sprintf("V%d", seq_along(columns))
      post_columns(if (is.null(colnames(value)) || ncol(value) == 1L) UNNAMED else FRAME, columns, nrow(value))
    } else if (is.raw(value)) {
      post_columns(UNNAMED, list(x = list(value)), 1L)
    } else if (is.atomic(value) && names_columns(names(value))) {
      post_named_list(as.list(value))
    } else if (is.atomic(value) || inherits(value, "POSIXlt") || (is_plain_list(value) && is.null(names(value)))) {
      post_columns(UNNAMED, list(x = value), NROW(value))
    } else if (is_plain_list(value) && all(nzchar(names(value)))) {
      post_named_list(value)
    } else {
      refuse(paste("the function returned", if (is_plain_list(value)) "a list that is only partly named" else paste("an object of class", class(value)[1L])),
             "Return a data frame, a vector, a matrix or a named list. serialize(value, NULL) makes binary of any object.")
    }
  }

  # Whether a vector's names are those of declared columns. `x` alone is also where a bare vector goes.
  names_columns <- function(names) {
    length(names) > 0L && length(names) <= 2L * length(declared) && any(simple_name(names) %in% setdiff(declared, "x"))
  }

  simple_name <- function(names) gsub("^_|_$", "", gsub("[^[:alnum:]]+", "_", names))

  emit <- function(value) {
    post_result(value)
    if (length(outbox)) send()
    invisible()
  }

  # ---- Calls ----

  # Code that asks is.numeric() passes over such a column with no error, so each request says it once.
  warn_of_text <- function(frame) {
    for (column in frame) {
      if (is.character(column) && is_exact(column) && !attr(column, "column") %in% as_text) {
        as_text <<- c(as_text, attr(column, "column"))
        post_words(WARNING, paste0("column `", attr(column, "column"), "` has numbers that R's doubles cannot hold, so it arrives as text. To round them, cast it to double."))
      }
    }
    frame
  }

  pulls <- function() identical(parameters[1L], "next_batch")

  run_parts <- function(sides, grouped) {
    tables <- receive_object()
    width <- sides + grouped
    invoke <- caller(sides, if (grouped) names(tables[[width]]))
    pulled <- pulls()
    answer(length(tables) %/% width, function(at) {
      before <- (at - 1L) * width
      first <- warn_of_text(tables[[before + 1L]])
      second <- if (sides == 2L) warn_of_text(tables[[before + 2L]])
      key <- tables[[before + width]]
      if (pulled) first <- local({ left <- first; function() { batch <- left; left <<- NULL; batch } })
      result <- invoke(first, second, key)
      post_result(result)
    })
  }

  run_stream <- function(grouped) {
    tables <- receive_object()
    key <- if (grouped) tables[[1L]]
    invoke <- caller(1L, names(key))
    next_batch <- function() {
      post(NEXT, NULL)
      send()
      if (receive()[1L] == "batch") warn_of_text(receive_object())
    }
    answer(1L, function(at) if (pulls()) {
      result <- invoke(next_batch, NULL, key)
      post_result(result)
    } else {
      while (!is.null(batch <- next_batch())) {
        result <- invoke(batch, NULL, key)
        post_result(result)
      }
    })
  }

  for (locale in c("C.UTF-8", "en_US.UTF-8", "UTF-8")) {
    if (!l10n_info()$`UTF-8`) suppressWarnings(Sys.setlocale("LC_CTYPE", locale))
  }
  for (generic in names(exact_methods)) registerS3method(generic, "exact_number", exact_methods[[generic]], asNamespace("stats"))
  spare_channel <- function() {
    while (sink.number() > 0L) sink()
    for (i in setdiff(getAllConnections(), c(0:2, channel))) close(getConnection(i))
  }
  attach(c(exact_masks, closeAllConnections = spare_channel), name = "kindling", warn.conflicts = FALSE)
  options(keep.source = TRUE)
  home <- getwd()
  channel <- connect()
  .fn <- top_line <- parameters <- NULL
  entry_name <- "function"

  words <- receive()
  main <- words[1L]
  set.seed(as.integer(words[3L]))
  if (words[4L] != "") .libPaths(c(words[4L], .libPaths()))
  values <- read_values(words[-(1:5)])
  answer(1L, function(at) load_script(words[2L], strsplit(words[5L], ",", fixed = TRUE)[[1L]]))

  repeat {
    words <- receive()
    as_text <- character()
    in_step <- words[5L] == "true"
    declared <- words[-(1:6)]
    if (words[1L] == "stream") run_stream(words[4L] == "true")
    else run_parts(as.integer(words[3L]), words[4L] == "true")
  }
})
