package gateway

import (
	"slices"
	"time"
)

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
	// Check is for the odd question that keeps what the portal knows up to date.
	Check Lane = "check"
	// Archive is for copying PDFs, which may take all that the others leave.
	Archive Lane = "archive"
)

func (l Lane) waiting() bool { return l == Person || l == Optional }

// slotRequest asks for the slots that one call to GDI needs.
type slotRequest struct {
	Caller
	// citizensLimit is not zero for a request to /citizens: it is how full that
	// window may be once this is granted.
	citizensLimit int
	// extra is how many slots it needs beyond the first.
	extra int
}

func (c slotRequest) need() int { return 1 + c.extra }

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
	// Until this time only filings borrow, so that slots add up for the first in line.
	savingUntil time.Time
}

// The shares of the limit. Each comment gives the figure at 60 a minute.
func (b budget) filingReserve() int  { return max(1, b.limit/8) }  // 7, even in a crowd
func (b budget) archiveReserve() int { return max(1, b.limit/20) } // 3, likewise
func (b budget) sideShare() int      { return max(1, b.limit/6) }  // 10 for checks, and for the archive beside filings
func (b budget) citizenShare() int   { return max(2, b.limit/3) }  // 20 at most for one citizen

// borrowing returns how many slots a background lane may take at once, and how
// many it leaves free. Filings have more of the first and fewer of the second,
// which is what puts them before the archive. With a burst of one, a lane could
// never make up for waking late.
func (b budget) borrowing(l Lane) (burst, spare int) {
	if l == Filing {
		return max(3, b.filingReserve()), max(1, b.limit/30) // 7 and 2
	}
	return max(2, b.archiveReserve()), max(1, b.limit/20) // 3 and 3
}

// usage counts the slots that matter to one request for slots.
type usage struct{ total, people, filing, checks, archive, own, citizensWindow int }

func (u *usage) add(s slot, c slotRequest, n int) {
	u.total += n
	switch s.Lane {
	case Filing:
		u.filing += n
	case Check:
		u.checks += n
	case Archive:
		u.archive += n
	default:
		u.people += n
	}
	if c.Citizen != "" && s.Citizen == c.Citizen && (c.Lane.waiting() && s.Lane.waiting() || c.Lane == Filing && s.Lane == Filing) {
		u.own += n
	}
	if s.CitizensWindow {
		u.citizensWindow += n
	}
}

func (b budget) usage(c slotRequest) (u usage) {
	for _, s := range b.slots {
		u.add(s, c, 1)
	}
	return u
}

// opensAt is when GDI's last 429 stops holding c back.
func (b budget) opensAt(c slotRequest) time.Time {
	if c.citizensLimit > 0 {
		return later(b.closedUntil, b.citizensClosedUntil)
	}
	return b.closedUntil
}

// grantAt is the first moment, from now on, at which c would be granted if
// nobody else asked.
func (b budget) grantAt(now time.Time, c slotRequest) time.Time {
	u, left := b.usage(c), b.slots
	pacedAt, archiveAt := b.pacedAt(c), b.archiveTurnAt()
	for at := later(now, b.opensAt(c)); ; {
		for ; len(left) > 0 && !left[0].At.Add(window).After(at); left = left[1:] {
			u.add(left[0], c, -1)
		}
		m := moment{
			peopleWaiting: b.peopleWaitingUntil.After(at), saving: b.savingUntil.After(at),
			onPace: !pacedAt.After(at), archivesTurn: !archiveAt.After(at),
		}
		if b.allows(u, c, m) {
			return at
		}
		// An empty window with nobody waiting allows anything, so there is a next change.
		changes := []time.Time{b.peopleWaitingUntil, b.savingUntil, pacedAt, archiveAt}
		if len(left) > 0 {
			changes = append(changes, left[0].At.Add(window))
		}
		at = slices.MinFunc(slices.DeleteFunc(changes, func(t time.Time) bool { return !t.After(at) }), time.Time.Compare)
	}
}

// pacedAt is when c would keep the background to its pace: a burst, and the rest
// of what it may borrow spread evenly over the window. Slots come free as they
// were taken, so a window filled at once would keep people out for a minute.
func (b budget) pacedAt(c slotRequest) (at time.Time) {
	burst, spare := b.borrowing(c.Lane)
	gap := (window / time.Duration(max(1, b.limit-spare-burst+1))).Truncate(time.Millisecond)
	n := c.need()
	for _, s := range slices.Backward(b.slots) {
		if s.Lane.waiting() {
			continue
		}
		if n++; n > burst {
			at = later(at, s.At.Add(min(window, time.Duration(n-burst)*gap)))
		}
	}
	return at
}

// archiveTurnAt is when the archive goes before filings, so as to get its side share.
func (b budget) archiveTurnAt() time.Time {
	for _, s := range slices.Backward(b.slots) {
		if s.Lane == Archive {
			return s.At.Add((time.Minute / time.Duration(b.sideShare())).Truncate(time.Millisecond))
		}
	}
	return time.Time{}
}

// moment is what the rule of sharing needs to know of the time.
type moment struct{ peopleWaiting, saving, onPace, archivesTurn bool }

// allows is the rule of sharing:
//
//   - people may take all but the two reserves, which they leave free bit by bit as
//     they fill their own share, so the first to come find the spare slots theirs;
//   - the other lanes borrow beyond their reserves at a steady pace, and only while
//     nobody has been turned away. The more people come, the more they leave spare.
func (b budget) allows(u usage, c slotRequest, m moment) bool {
	free := b.limit - u.total - c.need()
	switch {
	case u.total == 0 && (c.Lane == Person || !m.peopleWaiting):
		return true // however small the limit, something moves
	case free < 0, u.own >= b.citizenShare():
		return false
	case c.citizensLimit > 0 && u.citizensWindow+c.need() > c.citizensLimit:
		return false
	}
	reserves := b.filingReserve() + b.archiveReserve()
	people, peoplesShare := u.people+c.need(), max(1, b.limit-reserves)
	if c.Lane == Person {
		unused := max(0, b.filingReserve()-u.filing) + max(0, b.archiveReserve()-u.archive)
		return free >= min(unused, reserves*people/peoplesShare)
	}
	reserved := c.Lane == Filing && u.filing < b.filingReserve() || c.Lane == Archive && u.archive < b.archiveReserve()
	switch {
	case m.peopleWaiting:
		return reserved
	case free == 0:
		return false // the last slot is a person's
	case c.Lane == Optional:
		return people <= peoplesShare-b.sideShare()
	case reserved, c.Lane == Check && u.checks < b.sideShare(), c.Lane == Archive && m.archivesTurn:
		return true
	case m.saving && c.Lane != Filing:
		return false
	}
	_, spare := b.borrowing(c.Lane)
	return m.onPace && free >= spare+min(u.people/2, b.limit/12)
}

func later(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}
