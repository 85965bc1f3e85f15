//go:build !linux

package main

import (
	"context"
	"errors"
)

func measureFirstCalls(context.Context, string, []label, string) error {
	return errors.New("first calls are measured only on Linux")
}
