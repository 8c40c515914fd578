package main

// version is the release that this binary is. It names the archives of "make dist" too.
const version = "1.0.0"
