package api

import (
	"go/ast"
	"go/parser"
	"go/token"
	"strings"
	"sync"

	"aurum/agent/wire"
)

// descriptions gives the comments of package wire, by "Type" and "Type.Field". So a field is explained in one place,
// for Go programs and in the OpenAPI document.
var descriptions = sync.OnceValue(func() map[string]string {
	found := map[string]string{}
	add := func(name string, above, beside *ast.CommentGroup) {
		found[name] = strings.Join(strings.Fields(above.Text()+beside.Text()), " ")
	}
	files, _ := wire.Source.ReadDir(".") // the files are embedded, and have compiled
	for _, file := range files {
		text, _ := wire.Source.ReadFile(file.Name())
		tree, _ := parser.ParseFile(token.NewFileSet(), "", text, parser.ParseComments)
		var comment *ast.CommentGroup
		var typeName string
		for node := range ast.Preorder(tree) {
			switch node := node.(type) {
			case *ast.GenDecl:
				comment = node.Doc
			case *ast.TypeSpec:
				typeName = node.Name.Name
				add(typeName, comment, nil)
			case *ast.Field:
				if node.Tag != nil && len(node.Names) > 0 {
					add(typeName+"."+node.Names[0].Name, node.Doc, node.Comment)
				}
			}
		}
	}
	return found
})
