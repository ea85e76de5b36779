package wire

import "embed"

// Source holds this package's files, whose comments the agent serves as the descriptions in its OpenAPI document.
//
//go:embed *.go
var Source embed.FS
