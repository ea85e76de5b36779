package source

import "errors"

// ErrOffHours means that the source's settings forbid reading it at this time of day.
var ErrOffHours = errors.New("the source is outside the hours in which it may be read; it is read when they begin")
