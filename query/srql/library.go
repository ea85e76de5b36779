package srql

// libraryStart is added to the positions in a library, so that none is also a position in a program.
const libraryStart Pos = MaxLength + 1

// Library is a file of functions that programs may call.
type Library struct {
	// Name, if set, heads the errors that a program meets in these functions.
	Name      string
	Functions []*Function

	program *Program
}

// ParseLibrary reads a text that holds only functions, or nothing. Its error is an *Error.
func ParseLibrary(text string) (*Library, error) {
	p, err := newParser(text)
	if err != nil {
		return nil, err
	}
	library, defined := &Library{program: p.program}, map[string]bool{}
	for p.peek().kind != endToken {
		first := p.peek()
		if !p.atFunction() {
			return nil, p.fail(first, "expected a function's definition", `this file holds only functions, such as emails() = schemaSearch("email")`)
		}
		var node Node
		if node, err = p.function(); err != nil {
			return nil, err
		}
		function := node.(*Function)
		if defined[function.Name] {
			return nil, p.fail(first, "the function "+function.Name+" is defined twice", "rename or remove one")
		}
		defined[function.Name] = true
		Walk(function, func(node Node) { node.(interface{ shift(Pos) }).shift(libraryStart) })
		library.Functions = append(library.Functions, function)
	}
	return library, nil
}

// Calls returns every call in the library's functions.
func (l *Library) Calls() (calls []*Call) {
	for _, function := range l.Functions {
		Walk(function, func(node Node) {
			if call, ok := node.(*Call); ok {
				calls = append(calls, call)
			}
		})
	}
	return calls
}

func (l *Library) errorAt(at Pos, message, suggestion string) *Error {
	if l.Name != "" {
		message = "in " + l.Name + ": " + message
	}
	return l.program.ErrorAt(at-libraryStart, message, suggestion)
}

func (p *Pos) shift(by Pos) { *p += by }

// Walk visits a node and all below it.
func Walk(node Node, visit func(Node)) {
	visit(node)
	var below []Node
	switch n := node.(type) {
	case *Function:
		below = n.Body
	case *Assignment:
		below = []Node{n.Value}
	case *Argument:
		below = []Node{n.Value}
	case *Binary:
		below = []Node{n.Left, n.Right}
	case *List:
		below = n.Items
	case *Call:
		for i := range n.Arguments {
			below = append(below, &n.Arguments[i])
		}
	}
	for _, child := range below {
		Walk(child, visit)
	}
}
