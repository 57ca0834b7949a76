package main

import (
	"context"
	"errors"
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
	Addr       string  `default:"127.0.0.1:8080" placeholder:"HOST:PORT" help:"Where to listen. Default: ${default}, which other machines cannot reach; :8080 they can."`
	Token      *string `env:"LINGMESS_TOKEN" placeholder:"TOKEN" help:"Require this bearer token. Other users can see a command line, so prefer the variable or a file."`
	TokenFile  *string `placeholder:"FILE" help:"Require the bearer token that this file holds."`
	Singletons bool    `help:"Also list entities that are mentioned once, if the model has learned them."`

	MaxBodyBytes int           `group:"Limits" placeholder:"N" help:"A larger body gets 413. Default: 4194304, which is 4 MiB."`
	MaxQueue     int           `group:"Limits" placeholder:"N" help:"Requests under way at once; one more gets 503. Default: 256."`
	Timeout      time.Duration `group:"Limits" placeholder:"TIME" help:"A request that takes longer gets 408. Default: 5m."`

	modelFlags
}

func (*serveCommand) Help() string {
	return examples("lingmess serve --addr 127.0.0.1:8080",
		`curl '127.0.0.1:8080/v1/resolve?rewrite=true' -d '{"text": "Omar sold his bike."}'`,
		"lingmess serve --addr :8080 --token-file token.txt --timeout 30s")
}

func (cmd *serveCommand) Run(ctx context.Context, c *console) (err error) {
	if _, _, err := net.SplitHostPort(cmd.Addr); err != nil {
		return usagef("--addr must be HOST:PORT, not %q", cmd.Addr)
	}
	token, err := cmd.token()
	if err != nil {
		return err
	}
	r, err := cmd.load(ctx, c, cmd.Singletons)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, r.Close()) }()

	logger := slog.New(slog.NewTextHandler(c.stderr, nil))
	handler, err := server.New(r, server.Options{
		Token: token, MaxBodyBytes: cmd.MaxBodyBytes, MaxQueue: cmd.MaxQueue, Timeout: cmd.Timeout, Logger: logger,
	})
	if err != nil {
		return err
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", cmd.Addr)
	if err != nil {
		return err
	}
	if addr, ok := listener.Addr().(*net.TCPAddr); ok && !addr.IP.IsLoopback() && token == "" {
		logger.Warn("other machines can reach this address, and no token is required")
	}
	logger.Info("listening", "url", "http://"+listener.Addr().String(), "model", cmd.Model)
	return serve(ctx, listener, handler, logger)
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
