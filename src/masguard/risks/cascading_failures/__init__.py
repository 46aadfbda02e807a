"""One failing agent or tool makes the whole run crash, loop or report a false success."""
