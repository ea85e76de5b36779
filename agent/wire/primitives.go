package wire

// Primitives lists SRQL's built-in functions.
type Primitives struct {
	Answer
	Results []Primitive `json:"results"`
}

// Primitive describes a built-in function, for help and completion.
type Primitive struct {
	Name      string `json:"name"`
	Signature string `json:"signature"`
	Doc       string `json:"doc"`
}
