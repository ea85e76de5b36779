package wire

// SignIn says whether people can sign in.
type SignIn struct {
	Answer
	// Provider is the host of the OpenID Connect provider. Without one the site has only tokens.
	Provider string `json:"provider,omitempty"`
}

// SignInStart sends a browser to the provider.
type SignInStart struct {
	Answer
	URL string `json:"url"`
	// Ticket is a secret to keep until the browser is back.
	Ticket string `json:"ticket"`
}

// SignInReturn is the ticket of a sign-in, and the parameters with which the provider sent the browser back.
type SignInReturn struct {
	Ticket string `json:"ticket"`
	State  string `json:"state"`
	Code   string `json:"code,omitempty"`
	Issuer string `json:"iss,omitempty"`
	Error  string `json:"error,omitempty"`
}

// DeviceStart tells a person where to confirm a code, in any browser.
type DeviceStart struct {
	Answer
	URL      string `json:"url"`
	UserCode string `json:"user_code"`
	// Ticket is a secret to poll with, once in IntervalSeconds.
	Ticket          string `json:"ticket"`
	IntervalSeconds int    `json:"interval_seconds"`
}

// DevicePoll asks whether a person has confirmed their code.
type DevicePoll struct {
	Ticket string `json:"ticket"`
}

// Session is a person who has signed in. It is the only answer that ever holds a session's secret.
type Session struct {
	Caller
	// Secret is sent like a token.
	Secret string `json:"token,omitempty"`
	// Pending answers a poll that came before the person did, and has nothing else. SlowDown asks for longer pauses.
	Pending  bool `json:"pending,omitempty"`
	SlowDown bool `json:"slow_down,omitempty"`
}
