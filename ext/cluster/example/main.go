// Offers a class of two seats on a cluster, and asks for one for each student named.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"strings"
	"time"

	"../client"
)

func main() {
	nodes := flag.String("nodes", "127.0.0.1:9001,127.0.0.1:9002,127.0.0.1:9003", "the cluster")
	flag.Parse()
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()

	db, err := client.Open(strings.Split(*nodes, ","), "example")
	if err != nil {
		log.Fatal(err)
	}
	defer db.Close()
	if _, err := client.Call(ctx, db, "SELECT enroll_init()"); err != nil {
		log.Fatal(err)
	}
	err = client.Exec(ctx, db, "INSERT OR IGNORE INTO seats(lop, capacity) VALUES('CTDL', 2)")
	if err != nil {
		log.Fatal(err)
	}

	for _, student := range flag.Args() {
		// One id for each thing asked, kept across retries. Running this again is a resend too.
		requestID := "example/" + student
		outcome, err := client.Call(ctx, db, "SELECT enroll('CTDL', ?, ?)", student, requestID)
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(student, outcome)
	}
}
