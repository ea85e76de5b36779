package agent

import "runtime/debug"

const unversioned = "dev"

// Version is the program's version: the one set when it was linked, or else the one that Go stamped it with.
var Version = unversioned

func init() {
	if info, ok := debug.ReadBuildInfo(); ok && Version == unversioned && info.Main.Version != "" && info.Main.Version != "(devel)" {
		Version = info.Main.Version
	}
}
