package agent

import "aurum/agent/api"

// KnowledgeBackend lets tests write entries of any kind, and read them in the log's order.
func (a *Agent) KnowledgeBackend() api.Knowledge { return backend{a} }
