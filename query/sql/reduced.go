package sql

import (
	"github.com/ncruces/go-sqlite3"

	"aurum/profile/form"
)

// reduced is the function reduced(value, form), which spells a key as its profile does under that form.
func (e *engine) reduced() sqlite3.ScalarFunction {
	reducers := map[string]*form.Reducer{}
	return func(ctx sqlite3.Context, args ...sqlite3.Value) {
		reducer := reducers[string(args[1].RawText())]
		if reducer == nil {
			steps, err := form.Parse(args[1].Text())
			if err != nil {
				ctx.ResultError(e.fail(statementErrorf("reduced: %v", err)))
				return
			}
			if reducer = form.NewReducer(steps); len(reducers) == maxReducers {
				clear(reducers)
			}
			reducers[args[1].Text()] = reducer
		}
		if text := reducer.Reduce(args[0].RawBlob()); len(text) > 0 {
			ctx.ResultRawText(text)
		}
	}
}

// maxReducers bounds what a statement keeps whose forms come from a column.
const maxReducers = 64
