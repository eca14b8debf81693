// How the guard statement and the connection's caches behave on dqlite.

package main

import (
	"database/sql"
	"database/sql/driver"
	"fmt"
	"path/filepath"
	"sort"
	"strings"

	"../../ext/cluster/client"
)

const advice = "open a transaction"

// A story in which every writing function writes.
var story = []struct{ prelude, call, answer string }{
	{"", "enroll_init()", "ok"},
	{"INSERT INTO seats(lop, capacity) VALUES('A', 1), ('B', 7), ('C', 5)", "enroll('A', 's1')", "enrolled"},
	{"", "enroll('A', 's2', 'r1')", "full"},
	{"", "enroll_wait('A', 's2')", "waitlisted"},
	{"", "enroll_swap('A', 'B', 's1')", "changed"},
	{"", `enroll_all('["B", "C"]', 's3')`, "enrolled"},
	{"", `enroll_change('["B"]', '["C"]', 's1')`, "changed"},
	{"", "unenroll('A', 's2')", "dropped"},
	{"", "enroll_hold('A', 's4', 60)", "held"},
	{"UPDATE enroll_claim SET expires_at = 1", "enroll_sweep()", "1"},
	{"", "enroll_batch('SELECT ''B'', ''s5'' UNION ALL SELECT ''B'', ''s6''')", `{"enrolled":2}`},
	{"", `enroll_override('[]', '["A"]', 's7', '["closed"]', 'late')`, "changed"},
	{"", "enroll_merge('A', 'C')", "changed"},
	{"", "enroll_cancel('C')", "3"},
	{"", `enroll_courses('["B", "C"]', 's8')`, "partial"},
	{"", "enroll_allocate('SELECT ''s9'', ''B''')", `{"enrolled":1}`},
	{"UPDATE lop SET con_lai = 9 WHERE ma = 'B'", "enroll_repair()", "1"},
	{"", "enroll_config('offer_seconds', 60)", "60"},
}

// Writers are the functions marked SQLITE_DIRECTONLY, except those that set the connection up.
func (t *Trial) expectStoryHasEveryWriter(session Session) {
	told := map[string]bool{}
	var names []string
	for _, step := range story {
		if name, _, _ := strings.Cut(step.call, "("); !told[name] {
			told[name] = true
			names = append(names, name)
		}
	}
	sort.Strings(names)
	t.expectRows(session, "SELECT DISTINCT name FROM pragma_function_list WHERE name GLOB '*enroll*'"+
		" AND flags & 0x80000 AND name NOT IN ('enroll_actor', 'enroll_clock', 'enroll_temp_view')"+
		" ORDER BY 1", names...)
}

func (c *Cluster) expectRefused(conn *sql.Conn, statement string) {
	before, said := c.contents(conn), strings.Count(c.leader().log(), advice)
	if conn.QueryRowContext(c.ctx, statement).Scan(new(any)) == nil {
		fail("%s was answered", statement)
	}
	expect("warnings in the node's log", strings.Count(c.leader().log(), advice), said+1)
	_, err := conn.ExecContext(c.ctx, statement)
	expectError(statement, err, advice)
	expect("the rows after "+statement, c.contents(conn), before)
}

func testBareCalls(t *Trial) {
	c := t.startCluster()
	conn := c.connect()
	t.expectStoryHasEveryWriter(conn)
	for _, step := range story {
		t.exec(conn, step.prelude)
		c.expectRefused(conn, "SELECT "+step.call)
		expect(step.call, t.call(c.db, "SELECT "+step.call), step.answer)
	}
	_, err := client.Call(t.ctx, c.db, "SELECT enroll_config('rush', 1)")
	expectError("turning rush mode on", err, "rush mode cannot run on dqlite")
	// Neither a refusal from a snapshot nor a file that had rush mode on opens another way.
	c.expectRefused(conn, "SELECT enroll('no such class', 's7')")
	t.exec(conn, "UPDATE enroll_state SET rush = 1, stamp = random()")
	t.expectRows(conn, "PRAGMA busy_timeout = 100", "100")
	c.expectRefused(conn, "SELECT enroll('B', 's7')")
	t.expectRows(conn, "SELECT enroll_can('B', 's7'), enroll_check(), count(*) FROM seats", "enrolled ok 3")
	c.finish()
}

func testDeferredBegin(t *Trial) {
	c := t.startCluster()
	conn := c.connect()
	t.exec(conn, "CREATE TABLE invoice(fee)")
	for _, step := range story {
		t.exec(conn, step.prelude, "BEGIN")
		_, err := conn.ExecContext(t.ctx, "SELECT "+step.call)
		expectError(step.call+" before any read", err, advice)
		c.expectRefused(conn, "SELECT "+step.call)
		// A write of the caller's own takes the lock.
		t.exec(conn, "INSERT INTO invoice VALUES(1)")
		t.expectRows(conn, "SELECT "+step.call, step.answer)
		t.exec(conn, "COMMIT")
	}
	c.finish()
}

// tell makes each call twice: rolled back, then committed.
func (t *Trial) tell(conn *sql.Conn, call func(query, answer string)) map[string][]string {
	t.rows(conn, "SELECT enroll_clock(1000)")
	for _, step := range story {
		t.exec(conn, step.prelude)
		before := t.contents(conn)
		t.exec(conn, "BEGIN IMMEDIATE")
		call("SELECT "+step.call, step.answer)
		t.exec(conn, "ROLLBACK")
		expect("the rows after rolling back "+step.call, t.contents(conn), before)
		t.exec(conn, "BEGIN IMMEDIATE")
		call("SELECT "+step.call, step.answer)
		t.exec(conn, "COMMIT")
	}
	return t.contents(conn)
}

func testCallsInTransactions(t *Trial) {
	file := openFile(filepath.Join(t.folder, "file.db"))
	defer file.Close()
	conn := must(file.Conn(t.ctx))
	defer conn.Close()
	byQuery := func(query, answer string) { t.expectRows(conn, query, answer) }
	byExec := func(query, answer string) {
		// Exec makes the call, then takes its row for an error.
		_, err := conn.ExecContext(t.ctx, query)
		expectError(query, err, "another row available")
	}
	want := t.tell(conn, byQuery)
	for _, call := range []func(query, answer string){byQuery, byExec} {
		c := t.startCluster()
		conn = c.connect()
		expect("the cluster's rows beside the file's", t.tell(conn, call), want)
		c.finish()
	}
}

func testSeats(t *Trial) {
	c := t.startCluster()
	t.offer(c.db, 3, 0)
	expect("a wait", t.call(c.db, "SELECT enroll_wait('L0', 's1')"), "waitlisted")
	conn := c.connect()
	t.exec(conn, "UPDATE seats SET capacity = 2", "DELETE FROM seats WHERE lop = 'L1'",
		"INSERT INTO seats(lop, capacity) VALUES('M', 4)")
	_, err := conn.ExecContext(t.ctx, "INSERT INTO seats(lop, capacity) VALUES('N', 1), ('O', -1)")
	expectError("a bad second row", err, "capacity -1")
	const returning = "INSERT INTO seats(lop, capacity) VALUES('P', 1) RETURNING lop"
	c.expectRefused(conn, returning)
	expect(returning, t.call(c.db, returning), "P")
	t.expectRows(c.db, "SELECT lop, capacity, enrolled FROM seats ORDER BY lop",
		"L0 2 1", "L2 2 0", "M 4 0", "P 1 0")
	c.finish()
}

func testFailedCalls(t *Trial) {
	c := t.startCluster()
	t.offer(c.db, 1, 100000)
	conn := c.connect()
	t.exec(conn, "CREATE TRIGGER veto AFTER INSERT ON dangky WHEN new.sinh_vien = '20000'"+
		" BEGIN SELECT RAISE(FAIL, 'vetoed'); END")
	_, err := client.Call(t.ctx, c.db, "SELECT enroll('L0', ?)", 20000)
	expectError("the client's report", err, "enroll: vetoed")

	// The batch outgrows the cache before it fails.
	t.exec(conn, "PRAGMA cache_size = 20", "BEGIN IMMEDIATE")
	t.expectRows(conn, "SELECT enroll('L0', 'before')", "enrolled")
	_, err = conn.ExecContext(t.ctx, "SELECT enroll_batch(?)", "WITH n(i) AS"+
		" (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 20000) SELECT 'L0', i FROM n")
	expectError("the batch", err, "enroll_batch: vetoed")
	t.exec(conn, "SAVEPOINT doubt")
	t.expectRows(conn, "SELECT enroll('L0', 'undone')", "enrolled")
	t.exec(conn, "ROLLBACK TO doubt")
	t.expectRows(conn, "SELECT enroll('L0', 'after')", "enrolled")
	t.exec(conn, "COMMIT")
	t.expectRows(c.connect(), "SELECT sinh_vien FROM dangky ORDER BY 1", "after", "before")
	c.finish()
}

func testCaches(t *Trial) {
	const meet = "INSERT INTO enroll_meeting(lop, day, starts, ends) VALUES('L%d', 'Mon', '09:00', '10:00')"
	const ask = "SELECT enroll_can('L1', 's1')"
	c := t.startCluster()
	t.offer(c.db, 2, 5)
	expect("the first class", t.call(c.db, "SELECT enroll('L0', 's1')"), "enrolled")
	conn := c.connect()
	t.exec(conn, fmt.Sprintf(meet, 0), "BEGIN IMMEDIATE", fmt.Sprintf(meet, 1))
	t.expectRows(conn, ask, "time_clash")
	t.exec(conn, "ROLLBACK")
	t.expectRows(conn, ask, "enrolled")

	// The pool's connection learns the rules, and they change while its node only follows.
	expect("before", t.call(c.db, ask), "enrolled")
	first := c.leader()
	c.makeLeader(c.follower())
	check(client.Exec(t.ctx, c.open(), fmt.Sprintf(meet, 1)))
	c.makeLeader(first)
	expect("after", t.call(c.db, "SELECT enroll('L1', 's1')"), "time_clash")
	c.finish()
}

// dqlite aborts if sqlite3_close() fails, which it would if a cached statement were left.
func testDroppedConnections(t *Trial) {
	c := t.startCluster()
	t.offer(c.db, 1, 5)
	abandon := func(student string) *sql.Conn {
		conn := c.connect()
		t.await("the lock", func() bool {
			_, err := conn.ExecContext(t.ctx, "BEGIN IMMEDIATE")
			return err == nil
		})
		t.exec(conn, "UPDATE seats SET capacity = 9")
		t.expectRows(conn, "SELECT enroll('L0', '"+student+"'), enroll_check()", "enrolled ok")
		return conn
	}
	drop := func(conn *sql.Conn) { _ = conn.Raw(func(any) error { return driver.ErrBadConn }) }

	drop(abandon("in a transaction"))
	prepared := abandon("with a prepared statement")
	check(prepared.Raw(func(conn any) error {
		_, err := conn.(driver.Conn).Prepare("SELECT * FROM seats")
		return err
	}))
	drop(prepared)
	deposed := abandon("when the leader steps down")
	c.makeLeader(c.follower())
	if _, err := deposed.ExecContext(t.ctx, "COMMIT"); err == nil {
		fail("a deposed leader committed")
	}
	abandon("when the node stops")
	leader := c.leader()
	leader.stop()
	leader.start()
	expect("what is left", t.call(c.db, "SELECT capacity || ' ' || enrolled FROM seats"), "5 0")
	c.finish()
}
