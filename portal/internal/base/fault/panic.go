package fault

import (
	"fmt"
	"runtime/debug"
)

// Recover is deferred to turn a panic into an internal error in *err, with
// the stack in its text. A panic ends the whole process unless its own
// goroutine recovers, so work that runs outside a request starts with
//
//	defer fault.Recover(&err)
func Recover(err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
	}
}
