// Package e2e tests the whole portal as its users meet it: over HTTP and in a
// browser, on real databases, against the simulated GDI. It has only tests.
package e2e
