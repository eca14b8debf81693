// Package client makes calls on a cluster of enroll nodes, and outlasts a change of leader.
package client

import (
	"context"
	"database/sql"
	sqldriver "database/sql/driver"
	"errors"
	"fmt"
	"io"
	"math/rand"
	"net"
	"time"

	dqlite "github.com/canonical/go-dqlite/client"
	"github.com/canonical/go-dqlite/driver"
)

// AttemptTimeout is how long a leader may stay silent. It must exceed the longest transaction.
var AttemptTimeout = 3 * time.Second

// Retries slow down, or waiting clients would take the leader's time from the one with the lock.
const shortestPause, longestPause = 4 * time.Millisecond, 256 * time.Millisecond

// SQLite's primary result codes.
const (
	codeAbort = 4
	codeBusy  = 5
	codeIO    = 10
	codeRow   = 100
)

// Open returns a pool whose connections go to whichever of these nodes leads. Share one among the
// goroutines of a program, so that their calls share commits.
func Open(addresses []string, database string) (*sql.DB, error) {
	nodes := make([]dqlite.NodeInfo, len(addresses))
	for i, address := range addresses {
		nodes[i].Address = address
	}
	store := dqlite.NewInmemNodeStore()
	if err := store.Set(context.Background(), nodes); err != nil {
		return nil, err
	}
	// The defaults would wait 15 seconds for a frozen node before asking the next.
	nodesDriver, err := driver.New(store, driver.WithAttemptTimeout(500*time.Millisecond),
		driver.WithConnectionBackoffCap(100*time.Millisecond))
	if err != nil {
		return nil, err
	}
	connector, err := nodesDriver.OpenConnector(database)
	if err != nil {
		return nil, err
	}
	return sql.OpenDB(newPool(connector)), nil
}

// Call runs a SELECT of one value in a transaction, and returns the value once it has committed.
// Give the call a request id: after a lost reply it is sent again. Concurrent calls on one pool
// share a transaction, but each gets its own answer and its own error.
func Call(ctx context.Context, db *sql.DB, query string, args ...any) (string, error) {
	if p, ours := db.Driver().(*pool); ours {
		if answer, err := p.share(ctx, db, query, args); err != errGoAlone {
			return answer, err
		}
	}
	return callAlone(ctx, db, query, args)
}

func callAlone(ctx context.Context, db *sql.DB, query string, args []any) (string, error) {
	var answer sql.NullString
	var queryErr error
	err := Transact(ctx, db, func(ctx context.Context, conn *sql.Conn) error {
		queryErr = conn.QueryRowContext(ctx, query, args...).Scan(&answer)
		return queryErr
	})
	if err == nil {
		return answer.String, nil
	}
	if err != queryErr || code(err) == 0 {
		return "", err
	}
	// dqlite 1.11 reports the error of a Query as its column's name. Exec tells the real one.
	return "", Transact(ctx, db, func(ctx context.Context, conn *sql.Conn) error {
		if _, err := conn.ExecContext(ctx, query, args...); err != nil && code(err) != codeRow {
			return err
		}
		return queryErr
	})
}

// Exec runs a statement that returns no rows in a transaction. It must be safe to run twice.
func Exec(ctx context.Context, db *sql.DB, statement string, args ...any) error {
	return Transact(ctx, db, func(ctx context.Context, conn *sql.Conn) error {
		_, err := conn.ExecContext(ctx, statement, args...)
		return err
	})
}

// Work is the body of a transaction. It may be run again even though it has committed.
type Work func(context.Context, *sql.Conn) error

// Transact commits work, trying again while the lock is taken or the cluster has no leader.
func Transact(ctx context.Context, db *sql.DB, work Work) error {
	for failures := 0; ; failures++ {
		err := attempt(ctx, db, work)
		if err == nil || !isPassing(err) {
			return err
		}
		select {
		case <-ctx.Done():
			return gaveUp(err)
		case <-time.After(pause(failures)):
		}
	}
}

func gaveUp(cause error) error {
	return fmt.Errorf("gave up, and the call may have been applied: %w", cause)
}

func pause(failures int) time.Duration {
	longest := shortestPause
	for ; failures > 0 && longest < longestPause; failures-- {
		longest *= 2
	}
	return time.Duration(rand.Int63n(int64(longest)))
}

func attempt(ctx context.Context, db *sql.DB, work Work) error {
	if p, ours := db.Driver().(*pool); ours {
		select {
		case p.turn <- struct{}{}:
			defer func() { <-p.turn }()
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	ctx, cancel := context.WithTimeout(ctx, AttemptTimeout)
	defer cancel()
	conn, err := db.Conn(ctx)
	if err != nil {
		return err
	}
	defer conn.Close()
	// Not sql.Tx: its BEGIN is deferred, and its COMMIT would wait for ever on a frozen leader.
	// The connection's last user may have set an actor. Exec takes no row, hence the WHERE.
	_, err = conn.ExecContext(ctx, "SELECT 1 WHERE enroll_actor(NULL); BEGIN IMMEDIATE")
	if code(err) == codeBusy {
		return err
	}
	if err == nil {
		err = work(ctx, conn)
	}
	if err == nil {
		_, err = conn.ExecContext(ctx, "COMMIT")
	}
	if err != nil {
		// Dropping the connection rolls back, whatever state it is in.
		_ = conn.Raw(func(any) error { return sqldriver.ErrBadConn })
	}
	return err
}

// code is SQLite's primary code, or 0 if the error is not SQLite's.
func code(err error) int {
	var failure driver.Error
	if errors.As(err, &failure) {
		return failure.Code & 0xff
	}
	return 0
}

func isPassing(err error) bool {
	var network net.Error
	switch code(err) {
	case codeAbort, codeBusy, codeIO:
		return true
	}
	return errors.As(err, &network) || errors.Is(err, io.EOF) ||
		errors.Is(err, sqldriver.ErrBadConn) || errors.Is(err, driver.ErrNoAvailableLeader)
}
