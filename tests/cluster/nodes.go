// Starting, stopping and asking the nodes of one cluster.

package main

import (
	"context"
	"database/sql"
	"fmt"
	"math/rand"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"../../ext/cluster/client"
	dqlite "github.com/canonical/go-dqlite/client"
)

const databaseName = "term"

type Node struct {
	id              uint64
	address, folder string
	process         *exec.Cmd // nil while it is down
}

type Cluster struct {
	*Trial
	nodes []*Node
	db    *sql.DB
}

func program(name string) string {
	return filepath.Join(*programs, "enroll-"+name)
}

func loopback(port int) string {
	return fmt.Sprintf("127.0.0.1:%d", port)
}

func isFree(port int) bool {
	listener, err := net.Listen("tcp", loopback(port))
	return err == nil && listener.Close() == nil
}

// freePorts finds three in a row, below those that a client could take while a node is down.
func (t *Trial) freePorts() (first int) {
	random := rand.New(rand.NewSource(time.Now().UnixNano()))
	t.await("free ports", func() bool {
		first = 20000 + random.Intn(10000)
		return isFree(first) && isFree(first+1) && isFree(first+2)
	})
	return first
}

func (t *Trial) startCluster() *Cluster {
	c := &Cluster{Trial: t}
	port := t.freePorts()
	for i := 0; i < 3; i++ {
		c.nodes = append(c.nodes, t.newNode(uint64(i+1), loopback(port+i)))
	}
	c.join()
	c.db = c.open()
	return c
}

func (t *Trial) newNode(id uint64, address string) *Node {
	node := &Node{id: id, address: address, folder: must(os.MkdirTemp(t.folder, "node"))}
	t.cleanup(func() {
		if node.process != nil {
			_ = node.process.Process.Kill()
			_ = node.process.Wait()
		}
		if said := strings.TrimSpace(node.log()); t.failed && said != "" {
			comment(fmt.Sprintf("node %d said: %s", id, said))
		}
	})
	node.start()
	return node
}

func (c *Cluster) join(options ...string) {
	for _, node := range c.nodes {
		options = append(options, fmt.Sprintf("%d=%s", node.id, node.address))
	}
	if output, err := exec.CommandContext(c.ctx, program("join"), options...).CombinedOutput(); err != nil {
		fail("%v: %s", err, output)
	}
}

func (c *Cluster) open() *sql.DB {
	var addresses []string
	for _, node := range c.nodes {
		addresses = append(addresses, node.address)
	}
	db := must(client.Open(addresses, databaseName))
	c.cleanup(func() { db.Close() })
	return db
}

func (n *Node) start() {
	log := must(os.OpenFile(n.folder+".log", os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600))
	defer log.Close()
	process := exec.Command(program("node"), fmt.Sprint(n.id), n.address, n.folder)
	process.Stderr = log
	process.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
	check(process.Start())
	n.process = process
}

func (n *Node) log() string {
	return string(must(os.ReadFile(n.folder + ".log")))
}

func (n *Node) signal(signal syscall.Signal) {
	check(n.process.Process.Signal(signal))
}

// end fails if the node had already died by itself, or does not end as the signal should make it.
func (n *Node) end(signal syscall.Signal, want string) {
	n.signal(signal)
	_ = n.process.Wait()
	got := n.process.ProcessState.String()
	n.process = nil
	expect(fmt.Sprint("the end of node ", n.id), got, want)
}

func (n *Node) kill() { n.end(syscall.SIGKILL, "signal: killed") }
func (n *Node) stop() { n.end(syscall.SIGTERM, "exit status 0") }

// ask gives a node a second to answer.
func (n *Node) ask(question func(context.Context, *dqlite.Client) error) error {
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	connection, err := dqlite.New(ctx, n.address)
	if err != nil {
		return err
	}
	defer connection.Close()
	return question(ctx, connection)
}

func (n *Node) leads() (leads bool) {
	_ = n.ask(func(ctx context.Context, connection *dqlite.Client) error {
		leader, err := connection.Leader(ctx)
		leads = err == nil && leader.ID == n.id
		return err
	})
	return leads
}

func (c *Cluster) leader() (leader *Node) {
	c.await("one leader", func() bool {
		count := 0
		for _, node := range c.nodes {
			if node.process != nil && node.leads() {
				leader = node
				count++
			}
		}
		return count == 1
	})
	return leader
}

func (c *Cluster) follower() *Node {
	if c.leader() == c.nodes[0] {
		return c.nodes[1]
	}
	return c.nodes[0]
}

func (c *Cluster) makeLeader(next *Node) {
	c.await("the lead to pass", func() bool {
		leader := c.leader()
		if leader != next {
			_ = leader.ask(func(ctx context.Context, connection *dqlite.Client) error {
				return connection.Transfer(ctx, next.id)
			})
		}
		return leader == next
	})
}
