package agent

// RowsProfiled counts the rows that the last refresh read into profiles.
func (a *Agent) RowsProfiled() int64 { return a.site.Store.Refresher.Progress().Rows }
