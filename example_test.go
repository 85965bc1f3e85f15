package sigrep_test

import (
	"context"
	"fmt"
	"log"

	"github.com/sigrep/sigrep"
)

func Example() {
	box, err := sigrep.Open(sigrep.Options{Root: "testdata/project"})
	if err != nil {
		log.Fatal(err)
	}
	defer box.Close()

	// Offer these to the model, with their Description and InputSchema.
	for _, tool := range box.Tools() {
		fmt.Println(tool.Name)
	}

	// Pass on what the model calls. It should see an error's text too.
	reply, err := box.Call(context.Background(), "grep_search", `{"pattern": "back off", "output_mode": "content"}`)
	if err != nil {
		fmt.Println(err)
		return
	}
	fmt.Println(reply.Text)

	// Output:
	// signal_grep
	// glob_search
	// grep_search
	// notes.txt:1:Retries back off for 2 seconds.
}
