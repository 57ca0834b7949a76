package server_test

import (
	"context"
	"encoding/json"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"strings"

	"lingmess/coref"
	"lingmess/coref/server"
)

func ExampleNew() {
	r, err := coref.Builtin()
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = r.Close() }()
	handler, err := server.New(r, server.Options{MaxBodyBytes: 1 << 20})
	if err != nil {
		log.Print(err)
		return
	}
	mux := http.NewServeMux()
	mux.Handle("/coref/", http.StripPrefix("/coref", handler))

	// A program gives mux to its http.Server. Here it gets one request.
	body, answer := strings.NewReader(`{"text": "Omar sold his bike."}`), httptest.NewRecorder()
	mux.ServeHTTP(answer, httptest.NewRequestWithContext(context.Background(), http.MethodPost, "/coref/v1/resolve?rewrite=true", body))
	var result struct{ Rewritten string }
	fmt.Println(json.Unmarshal(answer.Body.Bytes(), &result), result.Rewritten)
	// Output: <nil> Omar sold Omar's bike.
}
