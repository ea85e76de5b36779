package wire

// Impact lists all that is made from a table or a column, or reads it, nearest first.
type Impact struct {
	Answer
	Of      Place      `json:"of"`
	Results []Affected `json:"results"`
	// Queries counts the known queries that read it directly.
	Queries int `json:"queries"`
	// Tell gathers its own owners, and everyone that the results name.
	Tell     []string `json:"tell"`
	LookedAt Coverage `json:"looked_at"`
}

// Affected is a view or a table that is made from something, or a report or a job that reads it.
type Affected struct {
	Table
	// Kind is aurum view, view, materialized view, dbt model, job output, dbt exposure or job.
	Kind string `json:"kind"`
	// By names the dbt project or the job.
	By string `json:"by,omitempty"`
	// Columns are those of its own that the values go into. Whole says that all of it depends on the start.
	Columns []string `json:"columns,omitempty"`
	Whole   bool     `json:"whole,omitempty"`
	// Possible says that it reads the table, and that it is not known whether it reads the column.
	Possible bool `json:"possible,omitempty"`
	// Text says in words what depends on the start.
	Text string `json:"text"`
	// Depth counts the fewest steps from the start, and Via lists the tables one step nearer.
	Depth int     `json:"depth"`
	Via   []Table `json:"via"`
	// Queries counts the known queries that read it.
	Queries int `json:"queries,omitempty"`
	// Tell names its owners or, if it has none, its source's contact.
	Tell []string `json:"tell,omitempty"`
}

// Coverage is what lineage and impact looked at. Whatever else reads a table is not known to them.
type Coverage struct {
	// Text says it in a sentence.
	Text string `json:"text"`
	// Views counts definitions, and Imported the dbt models, exposures and jobs.
	Views    int `json:"views"`
	Imported int `json:"imported"`
	// Queries were counted, and Skipped could not be traced.
	Queries int `json:"queries"`
	Skipped int `json:"skipped"`
	// Untraced lists what is known only by the tables that it names.
	Untraced []Untraced `json:"untraced,omitempty"`
}

// Untraced is a view or a model whose columns could not be traced.
type Untraced struct {
	Table
	Reason string `json:"reason"`
}
