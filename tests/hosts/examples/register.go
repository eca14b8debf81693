// A registration desk on mattn/go-sqlite3: go run register.go DATABASE.
// Answers each line of input, "CLASS STUDENT REQUEST_ID [FEE]", with the outcome or "busy".
package main

import (
	"bufio"
	"database/sql"
	"errors"
	"fmt"
	"log"
	"os"
	"strings"

	"github.com/mattn/go-sqlite3"
)

// Commits by itself unless a transaction is open. A repeated request id changes nothing.
const enroll = "SELECT enroll(?, ?, ?)"

// The seat and its invoice are committed together or not at all.
func enrollAndBill(db *sql.DB, lop, student, requestID, fee string) (outcome string, err error) {
	tx, err := db.Begin()
	if err != nil {
		return "", err
	}
	defer tx.Rollback()
	if err = tx.QueryRow(enroll, lop, student, requestID).Scan(&outcome); err != nil {
		return "", err
	}
	if outcome == "enrolled" {
		_, err = tx.Exec("INSERT INTO invoice VALUES (?, ?) ON CONFLICT DO NOTHING", requestID, fee)
		if err != nil {
			return "", err
		}
	}
	return outcome, tx.Commit()
}

func answer(db *sql.DB, words []string) (outcome string, err error) {
	if len(words) == 3 {
		err = db.QueryRow(enroll, words[0], words[1], words[2]).Scan(&outcome)
	} else {
		outcome, err = enrollAndBill(db, words[0], words[1], words[2], words[3])
	}
	var fault sqlite3.Error
	if errors.As(err, &fault) && fault.Code == sqlite3.ErrBusy {
		return "busy", nil // not "full": send the same request again
	}
	return outcome, err
}

func main() {
	// The driver loads the extension into every connection of the pool.
	sql.Register("enroll", &sqlite3.SQLiteDriver{Extensions: []string{"enroll"}})
	db, err := sql.Open("enroll", os.Args[1]+"?_busy_timeout=5000&_txlock=immediate")
	if err != nil {
		log.Fatal(err)
	}
	defer db.Close()
	for input := bufio.NewScanner(os.Stdin); input.Scan(); {
		outcome, err := answer(db, strings.Fields(input.Text()))
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(outcome)
	}
}
