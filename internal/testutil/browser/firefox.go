package browser

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/require"
	"golang.org/x/net/websocket"
)

// firefox is driven by WebDriver BiDi, one command at a time.
type firefox struct {
	socket *websocket.Conn
	tab    string
}

type object = map[string]any

func startFirefox(ctx context.Context, t *testing.T, path string) *firefox {
	const origin = "http://localhost"
	profile := t.TempDir()
	cmd := exec.CommandContext(ctx, path, "--headless", "--profile", profile, "--remote-debugging-port", "0", "--remote-allow-origins", origin)
	require.NoError(t, cmd.Start())
	t.Cleanup(func() { _ = cmd.Wait() }) // The test's context has ended by then, and killed it.

	var server struct {
		Host string `json:"ws_host"`
		Port int    `json:"ws_port"`
	}
	require.Eventually(t, func() bool {
		file, err := os.ReadFile(filepath.Join(profile, "WebDriverBiDiServer.json"))
		return err == nil && json.Unmarshal(file, &server) == nil
	}, 2*time.Minute, 50*time.Millisecond, "Firefox did not start")
	socket, err := websocket.Dial(fmt.Sprintf("ws://%s:%d/session", server.Host, server.Port), "", origin)
	require.NoError(t, err)

	f := &firefox{socket: socket}
	var created struct{ Context string }
	require.NoError(t, f.call("session.new", object{"capabilities": object{}}, nil))
	require.NoError(t, f.call("browsingContext.create", object{"type": "tab"}, &created))
	f.tab = created.Context
	return f
}

// call subscribes to no events, so the next message is the answer.
func (f *firefox) call(method string, params object, result any) error {
	if err := websocket.JSON.Send(f.socket, object{"id": 1, "method": method, "params": params}); err != nil {
		return err
	}
	answer := struct {
		Error, Message string
		Result         any
	}{Result: result}
	if err := websocket.JSON.Receive(f.socket, &answer); err != nil || answer.Error == "" {
		return err
	}
	return fmt.Errorf("%s: %s: %s", method, answer.Error, answer.Message)
}

func (f *firefox) navigate(url string) error {
	return f.call("browsingContext.navigate", object{"context": f.tab, "url": url, "wait": "complete"}, nil)
}

func (f *firefox) evaluate(script string) (string, error) {
	var evaluated struct {
		Result           struct{ Value string }
		ExceptionDetails *struct{ Text string }
	}
	err := f.call("script.evaluate", object{"target": object{"context": f.tab}, "expression": script, "awaitPromise": true}, &evaluated)
	if evaluated.ExceptionDetails != nil {
		err = errors.New(evaluated.ExceptionDetails.Text)
	}
	return evaluated.Result.Value, err
}

func (f *firefox) act(device string, actions ...object) error {
	return f.call("input.performActions", object{"context": f.tab, "actions": []object{{"type": device, "id": device, "actions": actions}}}, nil)
}

func (f *firefox) move(x, y float64) error {
	return f.act("pointer", object{"type": "pointerMove", "x": int(x), "y": int(y)})
}

func (f *firefox) click(x, y float64) error {
	return errors.Join(f.move(x, y), f.act("pointer", object{"type": "pointerDown", "button": 0}, object{"type": "pointerUp", "button": 0}))
}

var webDriverKeys = strings.NewReplacer(kb.Tab, "\ue004", kb.Enter, "\ue006", kb.Escape, "\ue00c",
	kb.ArrowLeft, "\ue012", kb.ArrowUp, "\ue013", kb.ArrowRight, "\ue014", kb.ArrowDown, "\ue015")

func (f *firefox) press(keys string) error {
	var actions []object
	for _, key := range webDriverKeys.Replace(keys) {
		actions = append(actions, object{"type": "keyDown", "value": string(key)}, object{"type": "keyUp", "value": string(key)})
	}
	return f.act("key", actions...)
}

func (f *firefox) resize(width, height int) error {
	return f.call("browsingContext.setViewport", object{"context": f.tab, "viewport": object{"width": width, "height": height}}, nil)
}

func (*firefox) prefer(string) error { return errors.ErrUnsupported }
