package agent

import "aurum/agent/api"

// BookBackend lets tests write entries of any kind, and read them in the log's order.
func (a *Agent) BookBackend() api.Backend { return backend{a} }
