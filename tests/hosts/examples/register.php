<?php
// A registration desk on PHP's SQLite3: php -d sqlite3.extension_dir=/usr/lib register.php DATABASE.
// Answers each line of input, "CLASS STUDENT [REQUEST_ID [FEE]]", with the outcome or "busy".
declare(strict_types=1);

const SQLITE_BUSY = 5;

$db = new SQLite3($argv[1]);
$db->enableExceptions(true);
$db->busyTimeout(5000);
$db->loadExtension('enroll.so');

// Returns no result, because execute() has already run the statement and fetching would run it again.
function run(SQLite3 $db, string $sql, ?string ...$values): void
{
    $statement = $db->prepare($sql);
    foreach ($values as $index => $value) {
        $statement->bindValue($index + 1, $value);
    }
    $statement->execute();
}

// Commits by itself unless a transaction is open. A repeated request id changes nothing.
function enroll(SQLite3 $db, string $lop, string $student, ?string $requestId = null): string
{
    run($db, 'SELECT enroll(?, ?, ?)', $lop, $student, $requestId);
    return json_decode($db->querySingle('SELECT enroll_detail()'))->outcome;
}

// The seat and its invoice are committed together or not at all.
function enrollAndBill(SQLite3 $db, string $lop, string $student, string $id, string $fee): string
{
    $db->exec('BEGIN IMMEDIATE');
    try {
        $outcome = enroll($db, $lop, $student, $id);
        if ($outcome === 'enrolled') {
            run($db, 'INSERT INTO invoice VALUES (?, ?) ON CONFLICT DO NOTHING', $id, $fee);
        }
        $db->exec('COMMIT');
        return $outcome;
    } catch (Exception $error) {
        $code = $db->lastErrorCode(); // ROLLBACK clears it
        $db->exec('ROLLBACK');
        throw new Exception($error->getMessage(), $code, $error);
    }
}

while (($line = fgets(STDIN)) !== false) {
    $words = explode(' ', trim($line));
    try {
        echo count($words) < 4 ? enroll($db, ...$words) : enrollAndBill($db, ...$words), "\n";
    } catch (Exception $error) {
        if (($error->getCode() ?: $db->lastErrorCode()) !== SQLITE_BUSY) {
            throw $error;
        }
        echo "busy\n"; // not "full": send the same request again
    }
}
$db->close();
