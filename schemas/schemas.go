// Package schemas holds the files that define citygen's formats, and embeds the core pack.
package schemas

import "embed"

//go:generate go run pack/generate.go

// Files holds the core pack in the folder "core", and in "starter" what a new pack begins as.
//
//go:embed core starter
var Files embed.FS
