package host

import "context"

// ReadAhead tells a tree that these files are about to be read one by one. A
// tree on another machine then fetches them together; any other does nothing.
func ReadAhead(ctx context.Context, tree any, paths []string) {
	if far, ok := tree.(interface {
		ReadAhead(ctx context.Context, paths []string)
	}); ok {
		far.ReadAhead(ctx, paths)
	}
}
