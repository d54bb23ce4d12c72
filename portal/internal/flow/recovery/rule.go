package recovery

import "slices"

// pair is one row as each database has it.
type pair struct {
	live, other row
	// own is what has been done to the row's subject since the restore.
	own acts
	// common is the last seq that means the same event in both ledgers.
	common int64
	// blank says that the live database was new.
	blank bool
}

// rule makes one row of a pair, and changes neither. Given its own result as the
// live row it must return the same, which is what makes a recovery repeatable.
type rule func(pair) row

var (
	keepLive  rule = func(p pair) row { return p.live }
	takeOther rule = func(p pair) row { return p.other }
)

// pick returns the live row if live is true, and else the other.
func (p pair) pick(live bool) row {
	if live {
		return p.live
	}
	return p.other
}

// newest takes the row with the later time in a column, or else the other's.
func newest(column string) rule {
	return func(p pair) row { return p.pick(p.live.time(column).After(p.other.time(column))) }
}

// furthest takes the row whose value of a column comes later in order, or else the other's.
func furthest(column string, order ...string) rule {
	return func(p pair) row {
		return p.pick(slices.Index(order, p.live.text(column)) > slices.Index(order, p.other.text(column)))
	}
}

// unlessOwn takes the other's row, unless one of some acts has been done here.
func unlessOwn(kinds ...string) rule {
	return func(p pair) row { return p.pick(p.own.any(kinds...)) }
}

// but is r, with some columns from the row that another rule makes.
func (r rule) but(from rule, columns ...string) rule {
	return func(p pair) row { return r(p).with(from(p), columns...) }
}

// earliest is r with the earlier of two times, and the columns that go with it. NULL is never.
func (r rule) earliest(column string, along ...string) rule {
	return r.but(func(p pair) row {
		return p.pick(p.other[column] == nil || p.live[column] != nil && !p.live.time(column).After(p.other.time(column)))
	}, append(along, column)...)
}

// latest is r with the later of two times.
func (r rule) latest(column string) rule { return r.but(newest(column), column) }

// filled is r, with either row's value in a column that it would leave empty.
func (r rule) filled(column string) rule {
	empty := func(x row) bool { return x[column] == nil || x[column] == "" }
	return func(p pair) row {
		if merged := r(p); !empty(merged) {
			return merged
		}
		return r(p).with(p.pick(empty(p.other)), column)
	}
}
