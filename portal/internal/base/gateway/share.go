package gateway

import "time"

// window is a second longer than GDI's, to be safe at its edge.
const window = 61 * time.Second

// GDI counts GETs and POSTs of /citizens together, and lets each through while
// the count is below its own limit.
const (
	citizenPostLimit = 5
	citizenGetLimit  = 10
)

// Lane is a class of request. It decides who gives way when slots are scarce.
type Lane string

const (
	// Person is for a request that someone is waiting for, and that only GDI can answer.
	Person Lane = "person"
	// Optional is for a request that someone is waiting for, and that the portal can do without.
	Optional Lane = "optional"
	// Filing moves filings and registrations along.
	Filing Lane = "filing"
	// Archive is for what nobody is waiting for.
	Archive Lane = "archive"
)

// slotRequest asks for the slots that one call to GDI needs.
type slotRequest struct {
	Caller
	// citizensLimit is not zero for a request to /citizens: it is how full that
	// window may be once this is granted.
	citizensLimit int
	// extra is how many slots it needs beyond the first.
	extra int
}

// slot is one request in the window.
type slot struct {
	ID             string    `db:"id"`
	At             time.Time `db:"at"`
	Lane           Lane      `db:"lane"`
	Citizen        string    `db:"citizen"`
	CitizensWindow bool      `db:"citizens_window"`
}

// budget is the shared state at one moment.
type budget struct {
	readAt time.Time
	limit  int
	slots  []slot // oldest first
	// A 429 closes a window until these times.
	closedUntil, citizensClosedUntil time.Time
	// After a person is told to retry later, the other lanes keep to their reserves
	// until this time, so that the retry finds a slot.
	peopleWaitingUntil time.Time
}

// usage counts the slots that matter to one request for slots.
type usage struct{ total, people, filing, archive, own, citizensWindow int }

func (u *usage) add(s slot, c slotRequest, n int) {
	u.total += n
	switch s.Lane {
	case Filing:
		u.filing += n
	case Archive:
		u.archive += n
	default:
		u.people += n
	}
	if c.Citizen != "" && s.Citizen == c.Citizen && s.Lane != Archive && s.Lane.waiting() == c.Lane.waiting() {
		u.own += n
	}
	if s.CitizensWindow {
		u.citizensWindow += n
	}
}

func (l Lane) waiting() bool { return l == Person || l == Optional }

// grantAt is the first moment, from now on, at which c would be granted if
// nobody else asked.
func (b budget) grantAt(now time.Time, c slotRequest) time.Time {
	var u usage
	for _, s := range b.slots {
		u.add(s, c, 1)
	}
	at := later(now, b.closedUntil)
	if c.citizensLimit > 0 {
		at = later(at, b.citizensClosedUntil)
	}
	for _, oldest := range b.slots {
		expiry := oldest.At.Add(window)
		if expiry.After(at) {
			if b.allows(u, c, b.peopleWaitingUntil.After(at)) {
				return at
			}
			if b.peopleWaitingUntil.Before(expiry) && b.allows(u, c, false) {
				return b.peopleWaitingUntil
			}
			at = expiry
		}
		u.add(oldest, c, -1)
	}
	if !b.allows(u, c, true) {
		return later(at, b.peopleWaitingUntil)
	}
	return at
}

// allows is the rule of sharing. At 60 a minute:
//
//   - 7 slots are reserved for filings and 3 for the archive, whoever waits;
//   - people may take all the rest, but one citizen no more than 20;
//   - the other lanes take more than their reserve only while nobody has been
//     turned away, and always leave room for people who come next.
func (b budget) allows(u usage, c slotRequest, peopleWaiting bool) bool {
	need := 1 + c.extra
	switch {
	case c.citizensLimit > 0 && u.citizensWindow+need > c.citizensLimit:
		return false
	case u.total == 0 && (c.Lane == Person || !peopleWaiting):
		return true // however small the limit, something moves
	case u.total+need > b.limit:
		return false
	case c.Lane != Archive && u.own >= max(2, b.limit/3):
		return false
	}
	free := b.limit - u.total - need
	forFilings := max(0, max(1, b.limit/8)-u.filing)
	forArchive := max(0, max(1, b.limit/20)-u.archive)
	forPeople := max(0, b.limit/4-u.people)
	switch c.Lane {
	case Person:
		return free >= forFilings+forArchive
	case Optional:
		return !peopleWaiting && free >= forFilings+forArchive+b.limit/6
	case Filing:
		return forFilings > 0 || !peopleWaiting && free >= forArchive+max(forPeople, b.limit/12)
	default:
		return forArchive > 0 || !peopleWaiting && free >= forFilings+forPeople+b.limit/12
	}
}

func later(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}
