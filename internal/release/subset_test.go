package release

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"testing"
)

// missing says where the JSON value now lacks something of then, or is empty.
// Objects may gain fields, and lists items, but a list keeps its order.
func missing(then, now any) string {
	switch then := then.(type) {
	case map[string]any:
		if now, ok := now.(map[string]any); ok {
			return missingField(then, now)
		}
	case []any:
		if now, ok := now.([]any); ok {
			return missingItem(then, now)
		}
	default:
		if then == now {
			return ""
		}
	}
	return fmt.Sprintf(" was %#v and is %#v", then, now)
}

func missingField(then, now map[string]any) string {
	for _, name := range slices.Sorted(maps.Keys(then)) {
		value, ok := now[name]
		if !ok {
			return "." + name + " is gone"
		}
		if lost := missing(then[name], value); lost != "" {
			return "." + name + lost
		}
	}
	return ""
}

func missingItem(then, now []any) string {
	for i, item := range then {
		if len(now) == 0 {
			return fmt.Sprintf("[%d] is gone: %v", i, item)
		}
		at := slices.IndexFunc(now, func(candidate any) bool { return missing(item, candidate) == "" })
		if at < 0 {
			return fmt.Sprintf("[%d]%s", i, missing(item, now[0]))
		}
		now = now[at+1:]
	}
	return ""
}

func parse(t *testing.T, text string) (value any) {
	t.Helper()
	must(t, json.Unmarshal([]byte(text), &value))
	return value
}

func TestOnlyAdditionsPassInAReply(t *testing.T) {
	const then = `{"a":null,"items":[{"n":1},{"n":2}]}`
	for now, want := range map[string]string{
		`{"a":null,"b":1,"items":[{"n":0},{"n":1,"m":1},{"n":2}]}`: "",
		`{"items":[{"n":1},{"n":2}]}`:                              ".a is gone",
		`{"a":null,"items":[{"n":1}]}`:                             ".items[1] is gone: map[n:2]",
		`{"a":null,"items":[{"n":2},{"n":1}]}`:                     ".items[1] is gone: map[n:2]",
		`{"a":null,"items":[{"n":"1"},{"n":2}]}`:                   `.items[0].n was 1 and is "1"`,
		`{"a":[],"items":[{"n":1},{"n":2}]}`:                       ".a was <nil> and is []interface {}{}",
	} {
		equal(t, now, missing(parse(t, then), parse(t, now)), want)
	}
}
