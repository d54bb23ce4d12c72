// Package crashtest has the tests that need real gdi-portal processes: those
// that kill them with kill -9, and those that run two at once.
package crashtest
