# The R side of Survey.java, which describes the lines. The first argument is the question.
arguments <- commandArgs(trailingOnly = TRUE)
wanted <- arguments[-(1:2)]
say <- function(...) cat("\nkindling", gsub("[\t\n]", " ", c(...)), "\n", sep = "\t")
version <- as.character(getRversion())
say("platform", paste("R", version, "on", R.version$platform),
    paste(sub("\\.[0-9]+$", "", version), sub("-[^-]*-", "-", R.version$platform)), version)

description <- function(folder) {
  file <- file.path(folder, "Meta", "package.rds")
  if (file.exists(file)) readRDS(file)
}

inventory <- function() {
  for (folder in unlist(lapply(.libPaths(), list.files, full.names = TRUE))) {
    found <- description(folder)
    if (!is.null(found)) say("has", basename(folder), found$DESCRIPTION[["Version"]])
  }
}

meets <- function(version, need) is.null(need$op) || get(need$op)(package_version(version), need$version)

# Follows what the wanted packages need, as far as the executors lack it or have too old a version.
locate <- function(theirs) {
  for (root in wanted) {
    seen <- character()
    waiting <- list(list(name = root))
    while (length(waiting)) {
      need <- waiting[[1L]]
      waiting <- waiting[-1L]
      if (need$name %in% seen || (need$name %in% names(theirs) && meets(theirs[[need$name]], need))) next
      seen <- c(seen, need$name)
      folder <- find.package(need$name, quiet = TRUE)
      found <- if (length(folder)) description(folder)
      if (is.null(found)) {
        say("absent", root, need$name)
        next
      }
      too_new <- !all(vapply(found$Rdepends2, function(r) !inherits(r$version, "numeric_version") || meets(theirs[[".version"]], r), TRUE))
      say("package", root, need$name, if (too_new) "too new" else if (dir.exists(file.path(folder, "libs"))) "compiled" else "pure")
      for (entry in setdiff(list.files(folder), c("help", "html", "doc", "include"))) {
        say("file", root, file.path(folder, entry), file.path(need$name, entry))
      }
      waiting <- c(waiting, unname(found$Depends), unname(found$Imports))
    }
  }
}

try_loading <- function(folder) {
  .libPaths(c(folder, .libPaths()))
  for (name in wanted) tryCatch(loadNamespace(name), error = function(e) say("broken", name, conditionMessage(e)))
}

invisible(switch(arguments[1L],
  inventory = inventory(),
  locate = {
    pairs <- strsplit(readLines(arguments[2L]), "\t", fixed = TRUE)
    locate(structure(lapply(pairs, `[`, 2L), names = vapply(pairs, `[`, "", 1L)))
  },
  load = try_loading(arguments[2L])))
say("end")
