// Throughput and failover time, beside one file. The same Go clients drive both.

package main

import (
	"database/sql"
	"fmt"
	"log"
	"path/filepath"
	"sort"
	"strings"
	"syscall"
	"time"

	"../../ext/cluster/client"
)

const (
	rounds    = 3
	failovers = 5
	batchSize = 100
	// How many times faster 32 clients must be when their calls share commits.
	sharingTarget = 15
)

// A Side is where a sale is held.
type Side struct {
	name string
	// start returns how to open a client.
	start func(*Trial) func() *sql.DB
	// bare calls need no transaction, and so can be rushed.
	bare, rush bool
	// requests is enough to time, and few enough to wait for.
	requests int
}

func startFile(t *Trial) func() *sql.DB {
	return func() *sql.DB {
		db := openFile(filepath.Join(t.folder, "file.db"))
		t.cleanup(func() { db.Close() })
		return db
	}
}

func startOwnPools(t *Trial) func() *sql.DB {
	return t.startCluster().open
}

func startSharedPool(t *Trial) func() *sql.DB {
	db := t.startCluster().db
	return func() *sql.DB { return db }
}

var (
	apart  = Side{"Three nodes, a pool for each client", startOwnPools, false, false, 800}
	shared = Side{"Three nodes, one pool", startSharedPool, false, false, 800}
)

var sides = []Side{
	{"One file", startFile, true, false, 5000},
	{"One file, rush mode", startFile, true, true, 10000},
	apart,
	shared,
}

func (s Sale) sendBare(db *sql.DB, n int) (answer string, err error) {
	err = db.QueryRowContext(s.ctx, enrollSQL, s.arguments(n)...).Scan(&answer)
	return answer, err
}

func (s Sale) sendBatch(db *sql.DB, n int) (string, error) {
	return client.Call(s.ctx, db, "SELECT enroll_batch(?)", fmt.Sprintf("WITH n(i) AS (SELECT %d"+
		" UNION ALL SELECT i + 1 FROM n LIMIT %d) SELECT 'L' || (i %% %d), 's' || i, 'request ' || i FROM n",
		n*batchSize, batchSize, s.classes))
}

// seatsPerSecond sells every seat, so each request is a durable write.
func seatsPerSecond(t *Trial, side Side, clients int, batched bool) float64 {
	sale := Sale{t, 100, side.requests}
	if side.name == shared.name {
		sale.requests *= (clients + 3) / 4 // or many clients would finish too soon to time
	}
	seats, send := sale.requests, sale.send
	if batched {
		sale.requests /= 10
		seats, send = sale.requests*batchSize, sale.sendBatch
	} else if side.bare {
		send = sale.sendBare
	}
	open := side.start(t)
	db := open()
	t.offer(db, sale.classes, seats/sale.classes)
	if side.rush {
		t.call(db, "SELECT enroll_config('rush', 1)")
	}
	pools := openClients(clients, open)
	for _, pool := range pools {
		t.call(pool, "SELECT enroll_can('L0', 's0')")
	}
	began := time.Now()
	sale.run(pools, send, nil)
	elapsed := time.Since(began)
	t.expectRows(db, "SELECT sum(enrolled), sum(remaining), enroll_check() FROM seats", fmt.Sprint(seats, " 0 ok"))
	return float64(seats) / elapsed.Seconds()
}

// outage is the longest wait for an answer in a sale during which a node gets the signal.
func outage(t *Trial, victim func(*Cluster) *Node, signal syscall.Signal) float64 {
	sale := Sale{t, 2, 60}
	c := t.startCluster()
	t.offer(c.db, sale.classes, sale.requests/sale.classes)
	node := victim(c)
	longest := time.Duration(0)
	answers := sale.run([]*sql.DB{c.db}, func(db *sql.DB, n int) (string, error) {
		began := time.Now()
		answer, err := sale.send(db, n)
		if wait := time.Since(began); wait > longest {
			longest = wait
		}
		return answer, err
	}, map[int]func(){30: func() { node.signal(signal) }})
	sale.expectSold(c.db, answers, sale.requests/sale.classes)
	return longest.Seconds()
}

// sample runs a measurement on new databases, and gives the median and the range.
func sample(count int, format string, measurement func(*Trial) float64) (median float64, cell string) {
	values := make([]float64, count)
	for i := range values {
		if problem := try(func(t *Trial) { values[i] = measurement(t) }); problem != "" {
			log.Fatal(problem)
		}
	}
	sort.Float64s(values)
	median = values[count/2]
	return median, fmt.Sprintf(strings.ReplaceAll("# (#–#)", "#", format), median, values[0], values[count-1])
}

// measureThroughput returns how many times faster sharing a pool makes 32 clients.
func measureThroughput() float64 {
	crowd := map[string]float64{}
	fmt.Printf("| Seats a second: median of %d (range) | 1 client | 8 clients | 32 clients |"+
		" 1 client, batches of %d |\n|---|--:|--:|--:|--:|\n", rounds, batchSize)
	for _, side := range sides {
		fmt.Print("| ", side.name)
		for column, clients := range []int{1, 8, 32, 1} {
			median, cell := sample(rounds, "%.0f", func(t *Trial) float64 {
				return seatsPerSecond(t, side, clients, column == 3)
			})
			fmt.Print(" | ", cell)
			if clients == 32 {
				crowd[side.name] = median
			}
		}
		fmt.Println(" |")
	}
	return crowd[shared.name] / crowd[apart.name]
}

// measureSharing is the two cells of that table which the target compares.
func measureSharing() float64 {
	fmt.Printf("\n| Seats a second: median of %d (range) | 32 clients |\n|---|--:|\n", rounds)
	crowd := func(side Side) float64 {
		median, cell := sample(rounds, "%.0f", func(t *Trial) float64 {
			return seatsPerSecond(t, side, 32, false)
		})
		fmt.Printf("| %s | %s |\n", side.name, cell)
		return median
	}
	brief := apart
	brief.requests = 300 // a few seconds' worth
	return crowd(shared) / crowd(brief)
}

func measureFailover() {
	fmt.Printf("| Fault | Longest wait in seconds: median of %d (range) |\n|---|--:|\n", failovers)
	for _, fault := range []struct {
		name   string
		victim func(*Cluster) *Node
		signal syscall.Signal
	}{
		{"The leader is killed", (*Cluster).leader, syscall.SIGKILL},
		{"The leader freezes", (*Cluster).leader, syscall.SIGSTOP},
		{"A follower is killed", (*Cluster).follower, syscall.SIGKILL},
	} {
		_, cell := sample(failovers, "%.2f", func(t *Trial) float64 {
			return outage(t, fault.victim, fault.signal)
		})
		fmt.Printf("| %s | %s |\n", fault.name, cell)
	}
}

func measure() {
	table := measureThroughput
	if *only == "target" {
		table = measureSharing
	}
	gain := table()
	fmt.Printf("\nOne pool makes 32 clients %.1f times faster; the target is %d.\n\n", gain, sharingTarget)
	if *only == "" {
		measureFailover()
	}
	if gain < sharingTarget {
		log.Fatal("the target is missed")
	}
}
