package sql

// AsRun returns a statement as SQLite gets it, with each dotted table name quoted as one.
func AsRun(statement string) (string, error) {
	tokens, err := checkForm(statement)
	if err != nil {
		return "", err
	}
	rewritten, _ := quoteDotted(statement, tokens)
	return rewritten, nil
}
