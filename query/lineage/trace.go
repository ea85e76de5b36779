package lineage

import "errors"

func analyze(string, ColumnsOf) (*Analysis, error) {
	return nil, errors.New("the statement cannot be traced")
}
