package main

// version is the release that this binary is. It names the archives of "make dist" too.
const version = "2.0.0"
