package main

// version is the release that this binary is.
var version = "0.1.0"
