package srql

// ParseEntry reads what is typed at a prompt. Unlike a program, it may be empty or end with a definition.
func ParseEntry(text string) ([]Node, error) {
	p, err := newParser(text)
	if err != nil {
		return nil, err
	}
	return p.statements()
}

// Unfinished reports whether a text stops inside brackets, or after an operator, "=" or "return".
func Unfinished(text string) bool {
	p, err := newParser(text)
	if err != nil || len(p.tokens) == 1 {
		return false
	}
	open := 0
	for _, t := range p.tokens {
		if t.is("(") || t.is("[") {
			open++
		} else if t.is(")") || t.is("]") {
			if open--; open < 0 {
				return false
			}
		}
	}
	last := p.tokens[len(p.tokens)-2]
	return open > 0 || last.is("=") || last.kind == keywordToken && !last.is("true") && !last.is("false")
}
