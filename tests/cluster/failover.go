// Selling out classes while nodes fail.

package main

import (
	"database/sql"
	"fmt"
	"sort"
	"sync"
	"syscall"

	"../../ext/cluster/client"
)

// A Sale is numbered requests, each by another student, going round the classes.
type Sale struct {
	*Trial
	classes, requests int
}

func (s Sale) class(n int) string   { return fmt.Sprint("L", n%s.classes) }
func (s Sale) student(n int) string { return fmt.Sprint("s", n) }

const enrollSQL = "SELECT enroll(?, ?, ?)"

func (s Sale) arguments(n int) []any {
	return []any{s.class(n), s.student(n), fmt.Sprint("request ", n)}
}

func (s Sale) send(db *sql.DB, n int) (string, error) {
	return client.Call(s.ctx, db, enrollSQL, s.arguments(n)...)
}

// run gives each request to the next free client. events[n] happens just before request n goes out,
// while those before it are still in flight.
func (s Sale) run(clients []*sql.DB, send func(*sql.DB, int) (string, error), events map[int]func()) []string {
	answers := make([]string, s.requests)
	errs := make([]error, s.requests)
	queue := make(chan int)
	var running sync.WaitGroup
	for _, db := range clients {
		running.Add(1)
		go func(db *sql.DB) {
			defer running.Done()
			for n := range queue {
				answers[n], errs[n] = send(db, n)
			}
		}(db)
	}
	for n := 0; n < s.requests; n++ {
		if event := events[n]; event != nil {
			event()
		}
		queue <- n
	}
	close(queue)
	running.Wait()
	for n, err := range errs {
		if err != nil {
			fail("request %d: %v", n, err)
		}
	}
	return answers
}

// expectSold requires that the roster is exactly the students told so, and that they fill each class.
func (s Sale) expectSold(db *sql.DB, answers []string, capacity int) {
	var told []string
	taken := make([]int, s.classes)
	for n, answer := range answers {
		if answer == "enrolled" {
			told = append(told, s.class(n)+" "+s.student(n))
			taken[n%s.classes]++
		} else {
			expect(fmt.Sprint("the answer to request ", n), answer, "full")
		}
	}
	for class, count := range taken {
		expect("seats sold in "+s.class(class), count, capacity)
	}
	sort.Strings(told)
	expect("the audit", s.call(db, "SELECT enroll_check()"), "ok")
	s.expectRows(db, "SELECT lop || ' ' || sinh_vien FROM dangky ORDER BY 1", told...)
}

func openClients(count int, open func() *sql.DB) (clients []*sql.DB) {
	for len(clients) < count {
		clients = append(clients, open())
	}
	return clients
}

func testFailover(t *Trial) {
	const capacity = 120
	sale := Sale{t, 10, 1500}
	c := t.startCluster()
	t.offer(c.db, sale.classes, capacity)
	// Two clients have a pool each, and four share one.
	clients := append(openClients(2, c.open), c.db, c.db, c.db, c.db)

	var victim *Node
	killLeader := func() { victim = c.leader(); victim.kill() }
	restart := func() { victim.start() }
	resume := func() { victim.signal(syscall.SIGCONT) }
	answers := sale.run(clients, sale.send, map[int]func(){
		150: killLeader, 300: restart,
		450: func() { victim = c.follower(); victim.signal(syscall.SIGSTOP) }, 600: resume,
		750: func() { victim = c.leader(); victim.signal(syscall.SIGSTOP) }, 900: resume,
		1195: killLeader, 1350: restart, // as the last seats go
	})
	sale.expectSold(c.db, answers, capacity)

	// Only the disks carry the answers now. Deciding afresh would give others: nobody is refused
	// any more, and the students of L0 have lost their seats.
	for _, node := range c.nodes {
		node.kill()
	}
	for _, node := range c.nodes {
		node.start()
	}
	sale.expectSold(c.db, answers, capacity)
	expect("cancelled", t.call(c.db, "SELECT enroll_cancel('L0')"), fmt.Sprint(capacity))
	check(client.Exec(t.ctx, c.db, "UPDATE seats SET capacity = 1000"))
	before := t.contents(c.db)
	expect("the answers to resends", sale.run(clients, sale.send, nil), answers)
	expect("the rows after resends", t.contents(c.db), before)
	c.finish()
}

func testReplacement(t *Trial) {
	const capacity = 40
	sale := Sale{t, 2, 100}
	c := t.startCluster()
	t.offer(c.db, sale.classes, capacity)
	answers := sale.run(openClients(2, c.open), sale.send, map[int]func(){
		30: func() {
			lost := c.nodes[0]
			lost.kill()
			c.nodes[0] = t.newNode(4, lost.address)
			c.join("-remove", fmt.Sprint(lost.id))
		},
		// From here on nothing commits without the new node.
		60: func() { c.nodes[1].kill() },
	})
	sale.expectSold(c.db, answers, capacity)
	c.nodes[1].start()
	c.finish()
}
