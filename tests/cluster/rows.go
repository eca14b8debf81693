// Running SQL on a cluster or a file, and comparing what the nodes hold.

package main

import (
	"context"
	"database/sql"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"

	"../../ext/cluster/client"
	dqlite "github.com/canonical/go-dqlite/client"
	"github.com/mattn/go-sqlite3"
)

// A Session is a pool or one connection.
type Session interface {
	ExecContext(context.Context, string, ...any) (sql.Result, error)
	QueryContext(context.Context, string, ...any) (*sql.Rows, error)
	QueryRowContext(context.Context, string, ...any) *sql.Row
}

func registerFileDriver() {
	sql.Register("file", &sqlite3.SQLiteDriver{Extensions: []string{must(filepath.Abs(*library))}})
}

func openFile(path string) *sql.DB {
	return must(sql.Open("file", path+"?_journal_mode=WAL&_synchronous=FULL&_busy_timeout=60000"))
}

func (t *Trial) exec(session Session, statements ...string) {
	for _, statement := range statements {
		if _, err := session.ExecContext(t.ctx, statement); err != nil {
			fail("%s: %v", statement, err)
		}
	}
}

// rows has one line for each row, with spaces between its columns.
func (t *Trial) rows(session Session, query string) (lines []string) {
	rows, err := session.QueryContext(t.ctx, query)
	if err != nil {
		fail("%s: %v", query, err)
	}
	defer rows.Close()
	values := make([]any, len(must(rows.Columns())))
	pointers := make([]any, len(values))
	for i := range values {
		pointers[i] = &values[i]
	}
	for rows.Next() {
		check(rows.Scan(pointers...))
		lines = append(lines, strings.TrimSuffix(fmt.Sprintln(values...), "\n"))
	}
	check(rows.Err())
	return lines
}

func (t *Trial) expectRows(session Session, query string, want ...string) {
	expect(query, t.rows(session, query), want)
}

// contents has the rows of every table. The stamp is random, so two databases would differ in it.
func (t *Trial) contents(session Session) map[string][]string {
	tables := map[string][]string{}
	for _, name := range t.rows(session, "SELECT name FROM sqlite_master WHERE type = 'table'") {
		columns := t.rows(session, "SELECT name FROM pragma_table_info('"+name+"') WHERE name <> 'stamp'")
		list := `"` + strings.Join(columns, `", "`) + `"`
		tables[name] = t.rows(session, fmt.Sprintf("SELECT %s FROM %s ORDER BY %[1]s", list, name))
	}
	return tables
}

func (t *Trial) call(db *sql.DB, query string, args ...any) string {
	return must(client.Call(t.ctx, db, query, args...))
}

// offer sets up a database with classes L0, L1 and so on.
func (t *Trial) offer(db *sql.DB, classes, capacity int) {
	t.call(db, "SELECT enroll_init()")
	for i := 0; i < classes; i++ {
		check(client.Exec(t.ctx, db, "INSERT OR IGNORE INTO seats(lop, capacity) VALUES(?, ?)",
			fmt.Sprint("L", i), capacity))
	}
}

func (c *Cluster) connect() *sql.Conn {
	conn := must(c.open().Conn(c.ctx))
	c.cleanup(func() { conn.Close() })
	return conn
}

// dump returns the node's own copy: the database and its WAL.
func (n *Node) dump() (files []dqlite.File, err error) {
	err = n.ask(func(ctx context.Context, connection *dqlite.Client) (err error) {
		files, err = connection.Dump(ctx, databaseName)
		return err
	})
	return files, err
}

func (c *Cluster) walSize() int {
	return len(must(c.leader().dump())[1].Data)
}

// holds says whether the node's own copy has these contents. If so, it audits the copy.
func (c *Cluster) holds(node *Node, want map[string][]string) bool {
	files, err := node.dump()
	if err != nil {
		return false
	}
	folder := must(os.MkdirTemp(c.folder, "copy"))
	defer os.RemoveAll(folder)
	for _, file := range files {
		check(os.WriteFile(filepath.Join(folder, file.Name), file.Data, 0o600))
	}
	replica := openFile(filepath.Join(folder, databaseName))
	defer replica.Close()
	if !reflect.DeepEqual(c.contents(replica), want) {
		return false
	}
	c.expectRows(replica, "SELECT enroll_check()", "ok")
	c.expectRows(replica, "PRAGMA integrity_check", "ok")
	return true
}

// finish requires that every node has the leader's rows, passes the audit and stops cleanly.
func (c *Cluster) finish() {
	c.call(c.db, "SELECT 1") // a new leader applies its log first
	want := c.contents(c.db)
	for _, node := range c.nodes {
		c.await(fmt.Sprintf("node %d to have the leader's rows", node.id),
			func() bool { return c.holds(node, want) })
	}
	for _, node := range c.nodes {
		node.stop()
	}
}
