// Package compat holds the tests that keep released behaviour working: the
// commands, flags, variables, config keys, exit statuses, HTTP routes, metrics,
// tool arguments, result keys and Go API of release 5916e92, and the files that
// users stored with it.
//
// A frozen list is a file in testdata that the released binary produced. The
// present build must offer all that is on it, and may offer more.
//
// The tests use only what a user can reach: the command, MCP, HTTP and the root
// package. They therefore hold through any change to the packages behind those.
//
// To check the tests themselves against a release, or to freeze a newer one:
//
//	go test ./internal/compat -binary /path/to/sigrep
//	go test ./internal/compat -binary /path/to/sigrep -freeze
package compat
