package values

import "bytes"

// Mark says whether a cell stands for a missing figure, if its column holds figures.
type Mark uint8

// The marks.
const (
	NoMark Mark = iota
	// SureMark is never a value among numbers or dates.
	SureMark
	// LikelyMark may be a code among small whole numbers, such as the X among chromosomes.
	LikelyMark
)

// MarkOf knows the signs of Eurostat, the OECD, and the offices of Britain, Germany, Canada and the United States.
// It takes canonical text.
func MarkOf(text []byte) Mark {
	const longest = len(": bcdu")
	if len(text) > longest {
		return NoMark
	}
	switch string(text) {
	case ":", ".", "..", "...", "…", "·", "-", "--", "---", "–", "—", "−", "n.a.", "n.a", "n.d.", "k.a.",
		"[x]", "[c]", "[u]", "[w]", "[z]", "(x)", "(d)", "(s)", "(na)", "(nd)":
		return SureMark
	case "x", "*", "**", "***", "/", "?":
		return LikelyMark
	}
	// Eurostat's flags say why a figure is missing.
	if flags, flagged := bytes.CutPrefix(text, []byte(": ")); flagged && len(bytes.Trim(flags, "bcdefmnpruz@")) == 0 {
		return SureMark
	}
	return NoMark
}
