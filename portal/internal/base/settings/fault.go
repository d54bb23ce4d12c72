package settings

import (
	"fmt"
	"slices"
	"strings"
)

// Fault says what is wrong with a setting. It never quotes the value: a secret
// may have been pasted into any of them.
type Fault struct{ Name, Cause string }

func (f Fault) String() string { return f.Name + ": " + f.Cause }

// Faults is all that is wrong with the settings.
type Faults []Fault

// add drops the prefixes with which the packages that check a setting name themselves.
func (f *Faults) add(name string, err error) {
	if err != nil {
		cause := strings.NewReplacer("gdiclient: ", "", "webhook: ", "", "blob: ", "", name+": ", "", "\n", "; ").Replace(err.Error())
		*f = append(*f, Fault{name, cause})
	}
}

// Among returns those that have one of the names.
func (f Faults) Among(names ...string) Faults {
	return slices.DeleteFunc(slices.Clone(f), func(one Fault) bool { return !slices.Contains(names, one.Name) })
}

// Err names them all, one a line, or is nil.
func (f Faults) Err() error {
	if len(f) == 0 {
		return nil
	}
	var lines strings.Builder
	for _, one := range f {
		lines.WriteString("\n  " + one.String())
	}
	return fmt.Errorf("fix these settings:%s", &lines)
}
