// Package client asks an Aurum agent over its HTTP API. It and its types, in package wire, need only the standard library.
//
// [New] makes a [Client], and [Client.Wait] blocks until the agent has read its sources. [Client.Search] finds tables,
// [Client.Describe] profiles one, and [Client.Query] runs SRQL, which also gives join paths with their SQL.
// [Client.Edges] and [Client.SQL] stream their results, so they take constant memory.
//
// # Answers
//
// Every answer embeds a [wire.Answer]. A call can succeed while a site is offline: check Complete and Truncated
// before taking a list for the whole. A read may lag behind another member's writes, unless its context is from [Latest].
//
// # Errors
//
// An agent's refusal is a *[wire.Error], whose code [HasCode] tests. A call that got no response wraps [ErrUnreachable].
// Calls have no time limit but their context's.
package client
