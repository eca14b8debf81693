// A registration desk on xerial's JDBC driver: java -cp sqlite-jdbc.jar Register.java DATABASE.
// Answers each line of input, "CLASS STUDENT REQUEST_ID [FEE]", with the outcome or "busy".
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Scanner;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteConnection;
import org.sqlite.SQLiteErrorCode;

public class Register {
  // Commits by itself unless a transaction is open. A repeated request id changes nothing.
  static String enroll(Connection db, String[] request) throws SQLException {
    try (var call = db.prepareStatement("SELECT enroll(?, ?, ?)")) {
      for (int i = 0; i < 3; i++) call.setString(i + 1, request[i]);
      var row = call.executeQuery();
      row.next();
      return row.getString(1);
    }
  }

  // The seat and its invoice are committed together or not at all. The transaction is plain SQL
  // because the driver's commit() begins the next one at once, taking the write lock again.
  static String enrollAndBill(Connection db, String[] request) throws SQLException {
    try (var control = db.createStatement();
        var bill = db.prepareStatement("INSERT INTO invoice VALUES (?, ?) ON CONFLICT DO NOTHING")) {
      control.execute("BEGIN IMMEDIATE");
      try {
        String outcome = enroll(db, request);
        if (outcome.equals("enrolled")) {
          bill.setString(1, request[2]);
          bill.setString(2, request[3]);
          bill.executeUpdate();
        }
        control.execute("COMMIT");
        return outcome;
      } catch (SQLException error) {
        control.execute("ROLLBACK");
        throw error;
      }
    }
  }

  static String answer(Connection db, String[] request) throws SQLException {
    try {
      return request.length == 3 ? enroll(db, request) : enrollAndBill(db, request);
    } catch (SQLException error) {
      if (error.getErrorCode() != SQLiteErrorCode.SQLITE_BUSY.code) throw error;
      return "busy"; // not "full": send the same request again
    }
  }

  public static void main(String[] arguments) throws SQLException {
    var config = new SQLiteConfig();
    config.setBusyTimeout(5000);
    config.enableLoadExtension(true);
    try (var db = config.createConnection("jdbc:sqlite:" + arguments[0])) {
      try (var load = db.createStatement()) {
        load.execute("SELECT load_extension('enroll')");
      }
      db.unwrap(SQLiteConnection.class).getDatabase().enable_load_extension(false);
      var input = new Scanner(System.in, "UTF-8");
      while (input.hasNextLine()) System.out.println(answer(db, input.nextLine().split(" ")));
    }
  }
}
