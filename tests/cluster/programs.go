// The script and the programs, run as a user runs them.

package main

import (
	"bufio"
	"fmt"
	"net"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
)

func (t *Trial) script(port string) *exec.Cmd {
	return exec.Command("ext/cluster/cluster.sh", *programs, filepath.Join(t.folder, "the data"), port)
}

// runExample starts the script, runs the command that it suggests with earlier students, and stops it.
func (t *Trial) runExample(port int, earlier string) string {
	script := t.script(fmt.Sprint(port))
	lines := bufio.NewScanner(must(script.StdoutPipe()))
	check(script.Start())
	defer func() {
		check(script.Process.Signal(syscall.SIGTERM))
		check(script.Wait())
		expect("the ports are free again", isFree(port) && isFree(port+1) && isFree(port+2), true)
	}()
	for lines.Scan() {
		if _, suggestion, ready := strings.Cut(lines.Text(), "Try: "); ready {
			// Linux would refuse this if the node listened on every address.
			must(net.Listen("tcp", fmt.Sprint("127.0.0.2:", port))).Close()
			words := strings.Fields(strings.Replace(suggestion, "SV01", earlier+" SV01", 1))
			return string(must(exec.CommandContext(t.ctx, words[0], words[1:]...).CombinedOutput()))
		}
	}
	return "the script ended before it was ready"
}

func testScript(t *Trial) {
	const first = "SV01 enrolled\nSV02 enrolled\nSV03 full\n"
	port := t.freePorts()
	expect("the first run", t.runExample(port, ""), first)
	expect("the second run", t.runExample(port, "SV04"), "SV04 full\n"+first)
}

func testBadArguments(t *Trial) {
	port := t.freePorts()
	taken := must(net.Listen("tcp", loopback(port)))
	defer taken.Close()
	node := func(args ...string) *exec.Cmd { return exec.CommandContext(t.ctx, program("node"), args...) }
	join := func(args ...string) *exec.Cmd { return exec.CommandContext(t.ctx, program("join"), args...) }
	free := loopback(port + 1)
	for command, complaint := range map[*exec.Cmd]string{
		node():                               "usage:",
		node("0", free, t.folder):            "usage:",
		node("1x", free, t.folder):           "usage:",
		node("1", free, t.folder+"/missing"): "does the folder exist?",
		node("1", loopback(port), t.folder):  "cannot listen on",
		join():                               "usage:",
		join(free):                           "usage:",
		join("-remove", "2", "2="+free):      "usage:",
		t.script("x"):                        "must be a number",
		t.script(fmt.Sprint(port)):           "cannot listen on",
	} {
		output, err := command.CombinedOutput()
		if err == nil || !strings.Contains(string(output), complaint) {
			fail("%v: got %v and %q, want a failure with %q", command, err, output, complaint)
		}
	}
}
