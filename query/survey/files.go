package survey

import (
	"bufio"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"aurum/profile/source/registry"
)

// MaxScriptBytes is the largest file of SQL, and the largest notebook. A log may have any size, and lines up to this.
const MaxScriptBytes = 256 << 20

// Reader passes each script of a file to add. Its errors quote nothing of the file.
type Reader func(file io.Reader, add func(script string)) error

var (
	readers = map[string]Reader{".sql": readScript, ".ipynb": readNotebook, ".log": readLog, ".csv": readCSV, ".json": readJSON, ".jsonl": readJSON}
	// rotated is what a log's name gains when it is put aside.
	rotated = regexp.MustCompile(`\.log[.\-_][\d.\-_]+$`)
)

// ReaderOf returns the reader for a file's name, or nil.
func ReaderOf(name string) Reader {
	read := readers[path.Ext(rotated.ReplaceAllString(strings.ToLower(name), ".log"))]
	if read == nil {
		return nil
	}
	return func(file io.Reader, add func(string)) error {
		return read(transform.NewReader(file, unicode.BOMOverride(transform.Nop)), add)
	}
}

func readAll(file io.Reader) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(file, MaxScriptBytes+1))
	if len(data) > MaxScriptBytes {
		return nil, fmt.Errorf("it is over the limit of %d MiB", MaxScriptBytes>>20)
	}
	return data, err
}

func readScript(file io.Reader, add func(string)) error {
	data, err := readAll(file)
	add(string(data))
	return err
}

var (
	sqlMagic  = regexp.MustCompile(`(?s)\A\s*(?:%%(?:sql|bigquery|sparksql)[^\n]*\n|%sql\s*\n)(.*)`)
	lineMagic = regexp.MustCompile(`(?m)%sql[ \t]+(.*)$`)
	codeText  = regexp.MustCompile(`(?s)#[^\n]*|"""(.*?)"""|'''(.*?)'''|"((?:[^"\\\n]|\\.)*)"|'((?:[^'\\\n]|\\.)*)'`)
	isQuery   = regexp.MustCompile(`(?is)\A\s*(?:--[^\n]*\n\s*)*\(?(select|with|insert|create|update|delete|merge)\b.*\b(from|join)\b`)
	unescaped = strings.NewReplacer(`\n`, "\n", `\t`, " ", `\"`, `"`, `\'`, "'", "\\\n", " ")
)

// readNotebook finds SQL in cells of its own, behind a magic, and in the strings of other code.
func readNotebook(file io.Reader, add func(string)) error {
	var notebook struct {
		Cells []struct {
			Type   string `json:"cell_type"`
			Source any
		}
	}
	data, err := readAll(file)
	if err == nil && json.Unmarshal(data, &notebook) != nil {
		err = errors.New("it is no Jupyter notebook")
	}
	for _, cell := range notebook.Cells {
		code, _ := cell.Source.(string)
		lines, _ := cell.Source.([]any)
		switch code += fmt.Sprint(lines...); {
		case cell.Type != "code":
		case sqlMagic.MatchString(code):
			add(sqlMagic.FindStringSubmatch(code)[1])
		case isQuery.MatchString(code):
			add(code)
		default:
			for _, line := range lineMagic.FindAllStringSubmatch(code, -1) {
				add(line[1])
			}
			for _, match := range codeText.FindAllStringSubmatch(lineMagic.ReplaceAllString(code, ""), -1) {
				if text := unescaped.Replace(cmp.Or(match[1:]...)); isQuery.MatchString(text) {
					add(text)
				}
			}
		}
	}
	return err
}

var (
	postgresMessage = regexp.MustCompile(`(?s)\A(?:duration: [\d.]+ ms +)?(?:statement|execute [^:]*): (.*)`)
	postgresLine    = regexp.MustCompile(`\b(?:LOG|ERROR|FATAL|WARNING|DETAIL|STATEMENT|HINT|CONTEXT|NOTICE):  (.*)`)
	mysqlLine       = regexp.MustCompile(`\A(?:[\d\-T:.Z+ ]*)\t[\t ]*\d+ ([A-Z][A-Za-z ]+)\t?(.*)`)
	slowLine        = regexp.MustCompile(`\A(?:# (?:Time|User@Host|Query_time): |SET timestamp=)`)
)

// readLog takes PostgreSQL's log, MySQL's general and slow logs, and a file of bare statements.
func readLog(file io.Reader, add func(string)) error {
	lines := bufio.NewScanner(file)
	lines.Buffer(nil, MaxScriptBytes)
	var script strings.Builder
	open, bare := false, true
	start := func(text string, wanted bool) {
		add(script.String())
		if script.Reset(); wanted {
			script.WriteString(text)
		}
		open = wanted
	}
	for lines.Scan() {
		line := lines.Text()
		if entry := postgresLine.FindStringSubmatch(line); entry != nil && line[0] != '\t' {
			message := postgresMessage.FindStringSubmatch(entry[1])
			start(append(message, "", "")[1], message != nil)
			bare = false
		} else if entry := mysqlLine.FindStringSubmatch(line); entry != nil {
			start(entry[2], entry[1] == "Query" || entry[1] == "Execute")
			bare = false
		} else if slowLine.MatchString(line) {
			start("", true)
			bare = false
		} else if bare && isQuery.MatchString(line) && !strings.HasPrefix(line, " ") && !strings.HasPrefix(line, "\t") {
			start(line, true)
		} else if open {
			script.WriteString("\n" + line)
		}
	}
	start("", false)
	return lines.Err()
}

// statementFields are what exports of a history of queries call the statement.
var statementFields = []string{"query", "query_text", "querytxt", "sql", "sql_text", "statement", "statement_text", "digest_text"}

// readCSV takes an export with a column of statements, or PostgreSQL's csvlog.
func readCSV(file io.Reader, add func(string)) error {
	column := -1
	return registry.EachRow(file, func(row []string) {
		if column >= 0 {
			add(append(row, make([]string, column+1)...)[column])
			return
		}
		column = slices.IndexFunc(row, func(name string) bool {
			return slices.Contains(statementFields, strings.ToLower(strings.TrimSpace(name)))
		})
		for _, cell := range row {
			addMessage(cell, add)
		}
	})
}

func addMessage(message string, add func(string)) {
	if match := postgresMessage.FindStringSubmatch(message); match != nil {
		add(match[1])
	}
}

// readJSON takes objects with a statement, in a list or one after the other, and PostgreSQL's jsonlog.
func readJSON(file io.Reader, add func(string)) error {
	for values := json.NewDecoder(file); ; {
		var value any
		if err := values.Decode(&value); errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) { // a log may be in the middle of a line
			return nil
		} else if err != nil {
			return fmt.Errorf("it is not JSON after byte %d", values.InputOffset())
		}
		records, isList := value.([]any)
		if !isList {
			records = []any{value}
		}
		for _, record := range records {
			fields, _ := record.(map[string]any)
			message, logged := fields["message"].(string)
			addMessage(message, add)
			for name, field := range fields {
				if text, isText := field.(string); isText && !logged && slices.Contains(statementFields, strings.ToLower(name)) {
					add(text)
				}
			}
		}
	}
}
