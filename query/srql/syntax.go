// Package srql parses the Source Retrieval Query Language. It knows the grammar, and no primitive.
package srql

// Limits on a program's text.
const (
	MaxLength  = 1 << 20 // bytes
	MaxNesting = 100     // brackets and calls inside one another
)

// Pos is an offset in a program's text, in bytes.
type Pos int

// Position lets every node that embeds a Pos say where it is.
func (p Pos) Position() Pos { return p }

// Node is a statement or an expression.
type Node interface{ Position() Pos }

// Program is a parsed text. It has at least one statement, and the last is not a Function.
type Program struct {
	Text       string
	Statements []Node
	// Library, if set, lets ErrorAt place the faults of its functions.
	Library *Library
}

// Function is the statement that defines a function. Its value is that of the body's last statement.
type Function struct {
	Pos
	Name       string
	Parameters []string
	Body       []Node
}

// Assignment is the statement that sets a variable.
type Assignment struct {
	Pos
	Name  string
	Value Node
}

// Operator combines two values.
type Operator string

// The operators. And binds tighter than the others.
const (
	And    Operator = "AND"
	Or     Operator = "OR"
	Except Operator = "EXCEPT"
)

// Binary applies an operator. Its position is the operator's.
type Binary struct {
	Pos
	Operator    Operator
	Left, Right Node
}

// Call calls a primitive or a function. Arguments without a name come first.
type Call struct {
	Pos
	Name      string
	Arguments []Argument
}

// Argument is one argument of a call. Name is empty if it is given by position.
type Argument struct {
	Pos
	Name  string
	Value Node
}

// Variable reads a variable or a parameter.
type Variable struct {
	Pos
	Name string
}

// String is a string, with its escapes decoded.
type String struct {
	Pos
	Value string
}

// Number is a number. Text keeps every digit, which matters when it is searched for.
type Number struct {
	Pos
	Value float64
	Text  string
}

// Boolean is true or false.
type Boolean struct {
	Pos
	Value bool
}

// List is a list in square brackets.
type List struct {
	Pos
	Items []Node
}
