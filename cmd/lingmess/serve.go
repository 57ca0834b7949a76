package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"strings"
	"time"

	"golang.org/x/net/netutil"

	"lingmess/coref/server"
	"lingmess/internal/text/textfile"
)

// These bound what clients can make the server hold before the handler's own limits apply.
const (
	maxConnections = 4096
	maxHeaderBytes = 32 << 10
	headerTimeout  = 10 * time.Second
	idleTimeout    = 75 * time.Second // longer than the usual load balancers keep a connection
)

type serveCommand struct {
	Addr       string   `default:"127.0.0.1:8080" env:"LINGMESS_ADDR" placeholder:"HOST:PORT" help:"Where to listen. Default: ${default}, which other machines cannot reach; :8080 they can."`
	Token      *string  `env:"LINGMESS_TOKEN" placeholder:"TOKEN" help:"Require this bearer token. Other users can see a command line, so prefer the variable or a file."`
	TokenFile  *string  `placeholder:"FILE" help:"Require the bearer token that this file holds."`
	NoToken    bool     `help:"Listen beyond the loopback with no token, which is otherwise refused."`
	AllowHost  []string `placeholder:"NAME" help:"With no token, the loopback answers only to its own names. Add one, such as a proxy's. Repeatable."`
	Singletons bool     `help:"Also list entities that are mentioned once, unless a request says singletons=false."`

	MaxBodyBytes int           `group:"Limits" placeholder:"N" help:"A larger body gets 413. Default: 4194304, which is 4 MiB."`
	MaxQueue     int           `group:"Limits" placeholder:"N" help:"Requests under way at once; one more gets 503. Default: 256."`
	Timeout      time.Duration `group:"Limits" placeholder:"TIME" help:"A request that takes longer gets 504, and a slow upload 408. Default: 5m."`

	modelFlags
}

func (*serveCommand) Help() string {
	return examples("lingmess serve --addr 127.0.0.1:8080",
		`curl '127.0.0.1:8080/v1/resolve?rewrite=true' -d '{"text": "Omar sold his bike."}'`,
		"lingmess serve --addr :8080 --token-file token.txt --timeout 30s")
}

func (cmd *serveCommand) Run(ctx context.Context, c *console) (err error) {
	host, _, err := net.SplitHostPort(cmd.Addr)
	if err != nil {
		return usagef("--addr must be HOST:PORT, not %q", cmd.Addr)
	}
	token, err := cmd.token()
	if err != nil {
		return err
	}
	addr, err := net.ResolveTCPAddr("tcp", cmd.Addr)
	if err != nil {
		return fmt.Errorf("--addr: %w", err)
	}
	if err := cmd.checkReach(addr.IP, token); err != nil {
		return err
	}
	r, err := cmd.load(ctx, c, cmd.Singletons)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, r.Close()) }()

	logger := slog.New(slog.NewTextHandler(c.stderr, nil))
	handler, err := server.New(r, server.Options{
		Token: token, Hosts: append(cmd.AllowHost, host),
		MaxBodyBytes: cmd.MaxBodyBytes, MaxQueue: cmd.MaxQueue, Timeout: cmd.Timeout, Logger: logger,
	})
	if err != nil {
		return err
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", addr.String())
	if err != nil {
		return err
	}
	logger.Info("listening", "url", "http://"+listener.Addr().String(), "model", cmd.Model)
	return serve(ctx, listener, handler, logger)
}

// checkReach lets other machines in without a token only when told to.
func (cmd *serveCommand) checkReach(ip net.IP, token string) error {
	switch {
	case token != "" && cmd.NoToken:
		return usagef("--no-token was given, and so was a token")
	case token == "" && !cmd.NoToken && !ip.IsLoopback():
		return usagef("other machines can reach %s: give a token by --token-file or LINGMESS_TOKEN, or let anyone in with --no-token", cmd.Addr)
	}
	return nil
}

// token refuses an empty one, since a secret that was never filled in would leave the server open.
func (cmd *serveCommand) token() (token string, err error) {
	source := "--token or LINGMESS_TOKEN"
	switch {
	case cmd.Token != nil && cmd.TokenFile != nil:
		return "", usagef("give the token by %s, or by --token-file, but not by both", source)
	case cmd.Token != nil:
		token = *cmd.Token
	case cmd.TokenFile != nil:
		source = *cmd.TokenFile
		token, err = textfile.ReadFile(source)
	default:
		return "", nil
	}
	if token = strings.TrimSpace(token); token == "" && err == nil {
		err = usagef("the token in %s is empty", source)
	}
	return token, err
}

// serve answers until ctx ends, and then finishes the requests that it has accepted. The handler's limits bound that wait.
func serve(ctx context.Context, listener net.Listener, handler http.Handler, logger *slog.Logger) error {
	s := &http.Server{
		Handler: handler, MaxHeaderBytes: maxHeaderBytes, ReadHeaderTimeout: headerTimeout, IdleTimeout: idleTimeout,
		ErrorLog: slog.NewLogLogger(logger.Handler(), slog.LevelError),
	}
	failed := make(chan error, 1)
	go func() { failed <- s.Serve(netutil.LimitListener(listener, maxConnections)) }()
	var err error
	select {
	case err = <-failed:
	case <-ctx.Done():
	}
	logger.Info("stopping after the requests under way")
	return errors.Join(err, s.Shutdown(context.WithoutCancel(ctx)))
}
