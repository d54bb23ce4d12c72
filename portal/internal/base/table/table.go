// Package table is the one list of the database's tables. It says of each whose
// data it holds, how one citizen's rows are found, which columns never leave, and
// what erasure and retention do to it.
//
// A citizen's export and erasure are driven by the list, so a new table needs
// only its entry, in list.go. A test fails on a table that has none.
package table

import "slices"

// Table is one table of the database.
type Table struct {
	Name  string
	Holds Holder
	// Secret are the columns that no export has: credentials and their hashes,
	// what names a member of staff or is in their words, and the IDs of jobs.
	Secret    []string
	Retention Retention
	// Local is set for what describes this one database and its processes, and
	// would be wrong in a copy of it.
	Local bool
	// A table that holds citizens' data has either Citizen, or in LeftOut the
	// reason why export and erasure pass it over.
	Citizen *Rows
	LeftOut string
}

// Holder says whose personal data a table holds.
type Holder string

// Those whose data a table can hold.
const (
	Nobody   Holder = "nobody"
	Citizens Holder = "citizens"
	Staff    Holder = "staff"
)

// Retention says when rows are deleted. The table's own package deletes them.
type Retention string

// The kinds of retention.
const (
	ForGood Retention = "for good"
	// BySetting rows go once they have been finished for PORTAL_RETENTION.
	BySetting Retention = "PORTAL_RETENTION"
	// WhileInUse rows go when they expire or are removed, or at most a week later.
	WhileInUse Retention = "while in use"
)

// Rows describes one citizen's rows of a table. In its SQL, "IN ($1)" takes all
// the portal's IDs of the citizen.
type Rows struct {
	// Kind names the rows in the API's answer to an erasure, so it never changes.
	Kind string
	// Title names them for people, and File in an export. Both are in Spanish.
	Title, File string
	// Where finds the rows, and Order sorts them.
	Where, Order string
	// Computed maps a further column of the export to its SQL.
	Computed map[string]string
	// Lines is set if one column has each whole row as JSON. It is exported alone,
	// exactly as stored.
	Lines   string
	Content *Content

	Erasure Erasure
	// Waits finds those of the rows that Delete must leave for now.
	Waits string
	// Lock is a statement that keeps Waits true or false until the erasure commits.
	Lock string
}

// Content is a file that each row has, in a column or in a blob.
type Content struct {
	// Key is the table's primary key, which names the file, and Extension ends that name.
	Key, Extension string
	// Bytes is the column with the file, and Blob the one with its blob's key.
	// Either may be missing, and a row has only one of them set.
	Bytes, Blob string
}

// Erasure is what a citizen's erasure does to their rows.
type Erasure string

// The things that an erasure can do.
const (
	// Keep leaves the rows, as the record of administrative acts.
	Keep Erasure = "keep"
	// Expire leaves the rows to retention, which soon takes them.
	Expire Erasure = "expire"
	// Delete removes the rows, with their blobs.
	Delete Erasure = "delete"
)

// All returns every table, each after those that it refers to.
func All() []Table { return slices.Clone(tables) }

// OfCitizens returns the tables in which one citizen's rows can be found, in the order of All.
func OfCitizens() []Table {
	return slices.DeleteFunc(All(), func(t Table) bool { return t.Citizen == nil })
}
