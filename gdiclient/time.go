package gdiclient

import (
	"strings"
	"time"
)

// looseTime reads ISO 8601 with a T or a space, with or without a fraction and
// a zone, into UTC. Anything else leaves it zero: no time in a reply is worth
// losing the reply for.
type looseTime time.Time

func (t *looseTime) UnmarshalJSON(data []byte) error {
	text := strings.Replace(strings.Trim(string(data), `"`), " ", "T", 1)
	const clock = "2006-01-02T15:04:05"
	for _, layout := range []string{time.RFC3339, clock + "Z0700", clock + "Z07", clock, time.DateOnly} {
		if parsed, err := time.Parse(layout, text); err == nil {
			*t = looseTime(parsed.UTC())
			break
		}
	}
	return nil
}

func loose(t *time.Time) *looseTime { return (*looseTime)(t) }
