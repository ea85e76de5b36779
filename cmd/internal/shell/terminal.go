package shell

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/peterh/liner"
)

// historyLines is how many lines are remembered from earlier sessions.
const historyLines = liner.HistoryLimit

// OpenTerminal reads from the process's terminal, with editing, history and completion. restore gives it back.
func OpenTerminal(complete liner.WordCompleter, warn func(string)) (in *Input, restore func()) {
	editor := liner.NewLiner()
	editor.SetCtrlCAborts(true)
	editor.SetMultiLineMode(true)
	editor.SetTabCompletionStyle(liner.TabPrints)
	editor.SetWordCompleter(complete)
	path, lines, err := loadHistory()
	for _, line := range lines {
		editor.AppendHistory(line)
	}
	saving := true
	check := func(err error) {
		if saving = err == nil; !saving {
			warn("history is not saved: " + err.Error())
		}
	}
	check(err)
	read := func(prompt string) (string, error) {
		line, err := editor.Prompt(prompt)
		if err == nil && strings.TrimSpace(line) != "" {
			editor.AppendHistory(line)
			if saving {
				check(appendHistory(path, line))
			}
		}
		return line, err
	}
	return &Input{read: read}, func() { _ = editor.Close() }
}

// loadHistory returns the history's file and its latest lines, and drops the older ones from it.
func loadHistory() (path string, lines []string, err error) {
	if path = os.Getenv("AURUM_HISTORY"); path == "" {
		var cache string
		if cache, err = os.UserCacheDir(); err != nil {
			return "", nil, err
		}
		path = filepath.Join(cache, "aurum", "shell_history")
	}
	text, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return path, nil, os.MkdirAll(filepath.Dir(path), 0o700)
	}
	lines = strings.FieldsFunc(string(text), func(r rune) bool { return r == '\n' })
	if err == nil && len(lines) > historyLines {
		lines = lines[len(lines)-historyLines:]
		err = os.WriteFile(path, []byte(strings.Join(lines, "\n")+"\n"), 0o600)
	}
	return path, lines, err
}

// appendHistory saves each line at once, so that neither a crash nor a second shell loses it.
func appendHistory(path, line string) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	_, err = file.WriteString(line + "\n")
	return errors.Join(err, file.Close())
}
