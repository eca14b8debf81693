// Tests the dqlite cluster as TAP, or measures it. Every node is a child process on loopback.
package main

import (
	"context"
	"flag"
	"fmt"
	"os"
	"reflect"
	"strings"
	"time"
)

var (
	programs = flag.String("programs", "", "the folder of enroll-node")
	library  = flag.String("library", "", "the loadable extension")
	only     = flag.String("only", "", "run the tests whose names contain this")
	limit    = flag.Duration("limit", 5*time.Minute, "the time allowed to each test")
	bench    = flag.Bool("bench", false, "measure instead of testing")
)

var tests = []struct {
	name string
	run  func(*Trial)
}{
	{"every writing call outside a transaction is refused", testBareCalls},
	{"after a deferred BEGIN every writing call is refused until the lock is held", testDeferredBegin},
	{"in a transaction every writing call does what it does on a file", testCallsInTransactions},
	{"seats is written by a plain Exec, and refuses a bare RETURNING", testSeats},
	{"a failed call is undone alone, however much it had written", testFailedCalls},
	{"concurrent calls share a commit, and each has its own answer", testSharedCommits},
	{"a call that fails among others fails alone, with its own error", testOwnErrors},
	{"a caller can give up, and a busy queue starves no transaction", testGivingUp},
	{"an actor is named only for its own transaction", testActor},
	{"cached rules follow a rollback and a change of leader", testCaches},
	{"a connection dropped in any state is closed and rolled back", testDroppedConnections},
	{"classes sell out exactly while nodes are killed and paused", testFailover},
	{"a lost machine is replaced by an empty one", testReplacement},
	{"the cluster script serves the example and keeps its data", testScript},
	{"the programs explain bad arguments", testBadArguments},
}

// A Trial is one test or measurement: its deadline, its folder and what it must clean up.
type Trial struct {
	ctx      context.Context
	folder   string
	cleanups []func()
	failed   bool
}

type failure string

func fail(format string, args ...any) {
	panic(failure(fmt.Sprintf(format, args...)))
}

func check(err error) {
	if err != nil {
		fail("%v", err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func expect(what string, got, want any) {
	if !reflect.DeepEqual(got, want) {
		fail("%s: got %.2000s, want %.2000s", what, fmt.Sprint(got), fmt.Sprint(want))
	}
}

func expectError(what string, err error, text string) {
	if err == nil || !strings.Contains(err.Error(), text) {
		fail("%s: got the error %v, want one with %q", what, err, text)
	}
}

func comment(text string) {
	fmt.Println("#", strings.ReplaceAll(text, "\n", "\n# "))
}

func (t *Trial) cleanup(action func()) {
	t.cleanups = append(t.cleanups, action)
}

// await polls until done, or fails at the trial's deadline.
func (t *Trial) await(what string, done func() bool) {
	for !done() {
		if time.Sleep(20 * time.Millisecond); t.ctx.Err() != nil {
			fail("timed out waiting for %s", what)
		}
	}
}

// try returns why run failed, or nothing.
func try(run func(*Trial)) (problem failure) {
	ctx, cancel := context.WithTimeout(context.Background(), *limit)
	defer cancel()
	t := &Trial{ctx: ctx, folder: must(os.MkdirTemp("", "enroll-cluster"))}
	defer os.RemoveAll(t.folder)
	defer func() {
		if cause := recover(); cause != nil {
			problem, t.failed = failure(fmt.Sprint(cause)), true
		}
		for i := len(t.cleanups) - 1; i >= 0; i-- {
			t.cleanups[i]()
		}
	}()
	run(t)
	return ""
}

func main() {
	flag.Parse()
	registerFileDriver()
	if *bench {
		measure()
		return
	}
	status := 0
	for _, test := range tests {
		if !strings.Contains(test.name, *only) {
			continue
		}
		if problem := try(test.run); problem != "" {
			comment(string(problem))
			fmt.Print("not ")
			status = 1
		}
		fmt.Println("ok - cluster:", test.name)
	}
	os.Exit(status)
}
