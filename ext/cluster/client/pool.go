// A commit waits for Raft and the disk, and costs as much as a hundred calls. So concurrent calls
// wait in a queue, and one goroutine makes them in one transaction and then hands out the answers.
//
// No call can spoil another. If one fails, the transaction is rolled back, that call is made again
// alone to learn its error, and the others return to the front of the queue. If the COMMIT fails,
// nothing tells whose fault it was, so every call in it is made again alone.

package client

import (
	"context"
	"database/sql"
	sqldriver "database/sql/driver"
	"errors"
	"fmt"
	"sync"
	"time"
)

// A transaction takes no more calls after this long, so that its first caller gets an answer.
const longestGathering = 20 * time.Millisecond

var errGoAlone = errors.New("this call needs a transaction of its own")

type call struct {
	ctx    context.Context
	query  string
	args   []any
	answer sql.NullString
	done   chan error // receives nil after the commit, or errGoAlone
}

// A pool is both the connector and the driver of a sql.DB, so that db.Driver() finds the queue.
type pool struct {
	sqldriver.Connector
	// turn serves this pool's transactions in order, or a busy queue would starve the other ones.
	turn chan struct{}

	mutex   sync.Mutex
	queue   []*call
	serving bool
	delay   error // what last kept a transaction from beginning
}

func newPool(connector sqldriver.Connector) *pool {
	return &pool{Connector: connector, turn: make(chan struct{}, 1)}
}

func (p *pool) Driver() sqldriver.Driver { return p }

func (p *pool) Open(name string) (sqldriver.Conn, error) { return p.Connector.Driver().Open(name) }

// share queues a call and waits for its answer.
func (p *pool) share(ctx context.Context, db *sql.DB, query string, args []any) (string, error) {
	c := &call{ctx: ctx, query: query, args: append([]any(nil), args...), done: make(chan error, 1)}
	p.mutex.Lock()
	p.queue = append(p.queue, c)
	if !p.serving {
		p.serving = true
		go p.serve(db)
	}
	p.mutex.Unlock()

	select {
	case err := <-c.done:
		return c.answer.String, err
	case <-ctx.Done():
	}
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.delay != nil {
		return "", gaveUp(fmt.Errorf("%w (%v)", p.delay, ctx.Err()))
	}
	return "", gaveUp(ctx.Err())
}

// serve runs until the queue is empty.
func (p *pool) serve(db *sql.DB) {
	for failures := 0; p.keepServing(); {
		began, err := p.commitSome(db)
		switch {
		case began:
			failures, err = 0, nil
		case isPassing(err):
			time.Sleep(pause(failures))
			failures++
		default:
			for c := p.take(); c != nil; c = p.take() {
				c.done <- errGoAlone
			}
		}
		p.mutex.Lock()
		p.delay = err
		p.mutex.Unlock()
	}
}

// commitSome makes the calls that are waiting, and those that arrive meanwhile, in one transaction.
func (p *pool) commitSome(db *sql.DB) (began bool, err error) {
	var made []*call
	var failed *call
	err = attempt(context.Background(), db, func(ctx context.Context, conn *sql.Conn) error {
		began = true
		for start := time.Now(); time.Since(start) < longestGathering; {
			c := p.take()
			if c == nil {
				break
			}
			if err := conn.QueryRowContext(ctx, c.query, c.args...).Scan(&c.answer); err != nil {
				failed = c
				return err
			}
			made = append(made, c)
		}
		return nil
	})
	if failed != nil {
		failed.done <- errGoAlone
		p.putBack(made)
		return began, err
	}
	for _, c := range made {
		if err == nil {
			c.done <- nil
		} else {
			c.done <- errGoAlone
		}
	}
	return began, err
}

// dropAbandoned removes from the front the calls whose callers have given up. It needs the mutex.
func (p *pool) dropAbandoned() {
	for len(p.queue) > 0 && p.queue[0].ctx.Err() != nil {
		p.queue = p.queue[1:]
	}
}

func (p *pool) keepServing() bool {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.dropAbandoned()
	p.serving = len(p.queue) > 0
	return p.serving
}

// take returns nil if no call is waiting.
func (p *pool) take() (c *call) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.dropAbandoned(); len(p.queue) > 0 {
		c, p.queue = p.queue[0], p.queue[1:]
	}
	return c
}

func (p *pool) putBack(calls []*call) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.queue = append(calls, p.queue...)
}
