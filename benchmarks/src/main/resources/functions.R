# The R forms of functions.py.

per_partition <- function(frame) data.frame(x = sum(frame$a * frame$b + frame$c * frame$d))

per_group <- function(frame) data.frame(k = frame$k[1], x = sum(frame$a * frame$b + frame$c * frame$d))

# The seconds that per_group takes in a plain loop over groups that are already cut.
own_time <- function(shape) {
  id <- as.numeric(seq_len(shape$rows))
  groups <- lapply(seq_len(shape$groups), function(k) list2DF(list(k = id * 0 + k, a = id * 0.5, b = id * 0.25, c = id * 2, d = id * 3)))
  median(replicate(3, system.time(for (frame in groups) per_group(frame))[["elapsed"]]))
}
