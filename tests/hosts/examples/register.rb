# A registration desk on the sqlite3 gem: ruby register.rb DATABASE.
# Answers each line of input, "CLASS STUDENT REQUEST_ID [FEE]", with the outcome or "busy".
require "sqlite3"

DB = SQLite3::Database.new(ARGV.fetch(0))
DB.busy_timeout = 5000
DB.enable_load_extension(true)
DB.load_extension("enroll")
DB.enable_load_extension(false)

# Commits by itself unless a transaction is open. A repeated request id changes nothing.
def enroll(lop, student, request_id)
  DB.get_first_value("SELECT enroll(?, ?, ?)", [lop, student, request_id])
end

# The seat and its invoice are committed together or not at all.
def enroll_and_bill(lop, student, request_id, fee)
  DB.transaction(:immediate)
  outcome = enroll(lop, student, request_id)
  if outcome == "enrolled"
    DB.execute("INSERT INTO invoice VALUES (?, ?) ON CONFLICT DO NOTHING", [request_id, fee])
  end
  DB.commit
  outcome
ensure
  DB.rollback if DB.transaction_active?
end

$stdout.sync = true
$stdin.set_encoding("UTF-8") # a binary string is bound as a blob, which is not an id
$stdin.each_line do |line|
  words = line.split
  puts words.size == 3 ? enroll(*words) : enroll_and_bill(*words)
rescue SQLite3::BusyException
  puts "busy" # not "full": send the same request again
end
DB.close
