// Concurrent calls on one pool, which share a transaction.

package main

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"../../ext/cluster/client"
)

// together makes calls that all wait for the lock, so that they meet in the pool's queue. Each
// result is the answer or the error's text.
func (c *Cluster) together(queries ...string) []string {
	holder := c.connect()
	c.exec(holder, "BEGIN IMMEDIATE")
	results := make([]string, len(queries))
	var running sync.WaitGroup
	for i := range queries {
		running.Add(1)
		go func(i int) {
			defer running.Done()
			answer, err := client.Call(c.ctx, c.db, queries[i])
			if results[i] = answer; err != nil {
				results[i] = err.Error()
			}
		}(i)
		time.Sleep(5 * time.Millisecond)
	}
	c.exec(holder, "COMMIT")
	running.Wait()
	return results
}

func testSharedCommits(t *Trial) {
	c := t.startCluster()
	t.offer(c.db, 1, 30)
	var queries []string
	for n := 0; n < 32; n++ {
		queries = append(queries, fmt.Sprintf("SELECT enroll('L0', 's%d')", n))
	}
	// Every commit adds its pages to the WAL.
	before := c.walSize()
	answers := c.together(queries...)
	shared := c.walSize() - before
	Sale{t, 1, len(queries)}.expectSold(c.db, answers, 30)

	before = c.walSize()
	expect("a drop", t.call(c.db, "SELECT unenroll('L0', ?)", "s0"), "dropped")
	if alone := c.walSize() - before; shared > 8*alone {
		fail("32 calls wrote %d bytes and one wrote %d, so they shared no commit", shared, alone)
	}
	c.finish()
}

func testOwnErrors(t *Trial) {
	c := t.startCluster()
	t.offer(c.db, 1, 100)
	t.exec(c.connect(),
		"CREATE TRIGGER veto AFTER INSERT ON dangky WHEN new.sinh_vien = 'vetoed'"+
			" BEGIN SELECT RAISE(ROLLBACK, 'ends the transaction'); END",
		"CREATE TABLE invoice(id INTEGER PRIMARY KEY, parent REFERENCES invoice DEFERRABLE INITIALLY DEFERRED)")
	for round, bad := range []struct{ query, complaint string }{
		{"SELECT enroll('L0', '')", "empty"},
		{"SELECT enroll('L0', 'half done'), enroll('L0', NULL)", "NULL"},
		{"SELECT enroll('L0', 'vetoed')", "ends the transaction"},
		{"SELECT enrol('L0', 'typo')", "no such function"},
		{"SELECT 1 WHERE 0", "no rows"},
		{"INSERT INTO invoice VALUES(1, 2) RETURNING id", "FOREIGN KEY"}, // fails at the COMMIT
	} {
		good := func(name string) string { return fmt.Sprintf("SELECT enroll('L0', '%s%d')", name, round) }
		results := c.together(good("a"), bad.query, good("b"), bad.query, good("c"))
		for i, result := range results {
			if i%2 == 0 {
				expect("a call beside "+bad.query, result, "enrolled")
			} else {
				expectError(bad.query, errors.New(result), bad.complaint)
			}
		}
		t.expectRows(c.db, "SELECT count(*) FROM dangky", fmt.Sprint(3*(round+1)))
	}
	c.finish()
}

func testActor(t *Trial) {
	c := t.startCluster()
	t.offer(c.db, 1, 5)
	c.db.SetMaxOpenConns(1)
	check(client.Transact(t.ctx, c.db, func(_ context.Context, conn *sql.Conn) error {
		t.expectRows(conn, "SELECT enroll_actor('dean'), enroll('L0', 's1')", "dean enrolled")
		return nil
	}))
	expect("the next call", t.call(c.db, "SELECT enroll('L0', 's2')"), "enrolled")
	t.expectRows(c.db, "SELECT sinh_vien, actor FROM enroll_log WHERE event = 'enrolled' ORDER BY id",
		"s1 dean", "s2 <nil>")
	c.finish()
}

func testGivingUp(t *Trial) {
	c := t.startCluster()
	t.offer(c.db, 1, 1000000)
	holder := c.connect()
	t.exec(holder, "BEGIN IMMEDIATE")
	ctx, cancel := context.WithTimeout(t.ctx, 300*time.Millisecond)
	defer cancel()
	_, err := client.Call(ctx, c.db, "SELECT enroll('L0', 'impatient')")
	expectError("a call that meets a held lock", err, "locked")
	t.exec(holder, "COMMIT")
	expect("the next call", t.call(c.db, "SELECT enroll('L0', 'patient')"), "enrolled")
	t.expectRows(c.db, "SELECT sinh_vien FROM dangky", "patient")

	// A transaction of the program's own gets its turn while the queue is never empty.
	rush, stop := context.WithCancel(t.ctx)
	var running sync.WaitGroup
	var answered atomic.Int64
	const callers, transactions = 1000, 10
	for n := 0; n < callers; n++ {
		running.Add(1)
		go func() {
			defer running.Done()
			for rush.Err() == nil {
				_, _ = client.Call(rush, c.db, "SELECT enroll('L0', random())")
				answered.Add(1)
			}
		}()
	}
	var overtaken int64
	for n := 0; n < transactions; n++ {
		last := answered.Load()
		t.await("the queue to go on", func() bool { return answered.Load() > last })
		overtaken -= answered.Load()
		check(client.Exec(t.ctx, c.db, "UPDATE seats SET capacity = capacity + 1"))
		overtaken += answered.Load()
	}
	stop()
	running.Wait()
	if overtaken > transactions*callers {
		fail("%d calls went ahead of %d transactions", overtaken, transactions)
	}

	closed := c.open()
	check(closed.Close())
	_, err = client.Call(t.ctx, closed, "SELECT 1")
	expectError("a closed pool", err, "database is closed")
	c.finish()
}
