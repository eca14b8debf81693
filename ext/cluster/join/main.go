// Makes running nodes one cluster of voters, and can remove a lost one. It is safe to repeat.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"strconv"
	"strings"
	"time"

	"github.com/canonical/go-dqlite/client"
)

const usage = "usage: enroll-join [-remove ID] ID=HOST:PORT..."

func join(ctx context.Context, nodes []client.NodeInfo, lost uint64) error {
	store := client.NewInmemNodeStore()
	if err := store.Set(ctx, append([]client.NodeInfo(nil), nodes...)); err != nil {
		return err
	}
	leader, err := client.FindLeader(ctx, store)
	if err != nil {
		return err
	}
	defer leader.Close()
	members, err := leader.Cluster(ctx)
	if err != nil {
		return err
	}
	known := map[uint64]client.NodeInfo{}
	for _, member := range members {
		known[member.ID] = member
	}
	if _, found := known[lost]; found {
		if err := leader.Remove(ctx, lost); err != nil {
			return fmt.Errorf("node %d: %w", lost, err)
		}
	}
	for _, node := range nodes {
		switch member, found := known[node.ID]; {
		case !found:
			err = leader.Add(ctx, node)
		case member.Address != node.Address:
			log.Fatalf("enroll-join: node %d is %s, not %s", node.ID, member.Address, node.Address)
		case member.Role != node.Role:
			err = leader.Assign(ctx, node.ID, node.Role)
		}
		if err != nil {
			return fmt.Errorf("node %d at %s: %w", node.ID, node.Address, err)
		}
	}
	return nil
}

func main() {
	log.SetFlags(0)
	lost := flag.Uint64("remove", 0, "the id of a node that is gone for good")
	flag.Parse()
	var nodes []client.NodeInfo
	for _, argument := range flag.Args() {
		number, address, _ := strings.Cut(argument, "=")
		id, err := strconv.ParseUint(number, 10, 64)
		if err != nil || id == 0 || id == *lost || address == "" {
			log.Fatal(usage)
		}
		nodes = append(nodes, client.NodeInfo{ID: id, Address: address, Role: client.Voter})
	}
	if len(nodes) == 0 {
		log.Fatal(usage)
	}
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	// A change is refused while the one before it is still being committed.
	for err := join(ctx, nodes, *lost); err != nil; err = join(ctx, nodes, *lost) {
		if time.Sleep(100 * time.Millisecond); ctx.Err() != nil {
			log.Fatalf("enroll-join: %v", err)
		}
	}
}
