package agent

import "aurum/agent/api"

// KnowledgeBackend lets tests write entries of any kind, and read them in the log's order.
func (a *Agent) KnowledgeBackend() api.Backend { return backend{a} }
