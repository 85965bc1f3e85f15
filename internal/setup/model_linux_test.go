package setup_test

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
)

// A model is a scripted one, which speaks both Anthropic's and OpenAI's protocol.
// It answers the prompt with one call of signal_grep, and the result with "done".
type model struct {
	url       string
	arguments string // of that call

	mu sync.Mutex
	// first is the request that brought the prompt, and last the one with the result.
	first, last string
}

const (
	prompt = "Where is it defined?"
	callID = "call_of_the_script"
)

func startModel(t *testing.T, arguments string) *model {
	m := &model{arguments: arguments}
	server := httptest.NewServer(m)
	t.Cleanup(server.Close)
	m.url = server.URL
	return m
}

func (m *model) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	request := string(body)
	m.mu.Lock()
	defer m.mu.Unlock()
	// Agents also ask for such things as a title, with no tools on offer.
	isTurn := strings.Contains(request, prompt) && strings.Contains(request, "sigrep")
	mustCall := isTurn && !strings.Contains(request, callID)
	if mustCall && m.first == "" {
		m.first = request
	} else if isTurn {
		m.last = request
	}
	var events []string
	switch r.URL.Path {
	case "/v1/messages":
		events = m.anthropicEvents(mustCall)
	case "/v1/responses":
		events = m.openAIEvents(mustCall)
	default:
		http.NotFound(w, r)
		return
	}
	w.Header().Set("Content-Type", "text/event-stream")
	for _, event := range events {
		var head struct{ Type string }
		_ = json.Unmarshal([]byte(event), &head)
		fmt.Fprintf(w, "event: %s\ndata: %s\n\n", head.Type, event)
	}
}

func (m *model) anthropicEvents(mustCall bool) []string {
	block, delta, stop := `{"type":"text","text":""}`, `{"type":"text_delta","text":"done"}`, "end_turn"
	if mustCall {
		block = `{"type":"tool_use","id":"` + callID + `","name":"mcp__sigrep__signal_grep","input":{}}`
		delta = fmt.Sprintf(`{"type":"input_json_delta","partial_json":%q}`, m.arguments)
		stop = "tool_use"
	}
	return []string{
		`{"type":"message_start","message":{"id":"msg_` + stop + `","type":"message","role":"assistant",` +
			`"model":"scripted","content":[],"usage":{"input_tokens":1,"output_tokens":1}}}`,
		`{"type":"content_block_start","index":0,"content_block":` + block + `}`,
		`{"type":"content_block_delta","index":0,"delta":` + delta + `}`,
		`{"type":"content_block_stop","index":0}`,
		`{"type":"message_delta","delta":{"stop_reason":"` + stop + `"},"usage":{"output_tokens":1}}`,
		`{"type":"message_stop"}`,
	}
}

// Codex's models call tools from a script.
func (m *model) openAIEvents(mustCall bool) []string {
	item := `{"type":"message","role":"assistant","content":[{"type":"output_text","text":"done"}]}`
	if mustCall {
		script := "text(await tools.mcp__sigrep__signal_grep(" + m.arguments + "))"
		item = fmt.Sprintf(`{"type":"custom_tool_call","call_id":%q,"name":"exec","input":%q}`, callID,
			`// @exec: {"yield_time_ms": 300000}`+"\n"+script)
	}
	return []string{
		`{"type":"response.created","response":{"id":"r"}}`,
		`{"type":"response.output_item.done","item":` + item + `}`,
		`{"type":"response.completed","response":{"id":"r"}}`,
	}
}

// texts returns every string in a request, so that its text can be searched without JSON's escapes.
func texts(request string) string {
	var all strings.Builder
	decoder := json.NewDecoder(strings.NewReader(request))
	for token, err := decoder.Token(); err == nil; token, err = decoder.Token() {
		fmt.Fprintln(&all, token)
	}
	return all.String()
}
