import java.io.*;
import java.nio.charset.StandardCharsets;
import java.util.*;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.ql.Driver;
import org.apache.hadoop.hive.ql.session.SessionState;

/** Runs statements on Hive's own compiler and local MapReduce. A statement, and each line of an answer, is one line of Base64. */
public class HiveServer {
    static PrintStream out = System.out;

    static void say(String tag, String text) {
        out.println(tag + " " + Base64.getEncoder().encodeToString(text.getBytes(StandardCharsets.UTF_8)));
        out.flush();
    }

    static void run(HiveConf conf, String statement) throws Exception {
        Driver driver = new Driver(conf);
        var response = driver.run(statement);
        if (response.getResponseCode() != 0) throw new IllegalStateException(response.getErrorMessage());
        if (driver.getSchema() != null && driver.getSchema().getFieldSchemas() != null)
            for (var field : driver.getSchema().getFieldSchemas()) say("column", field.getType() + " " + field.getName());
        for (var rows = new ArrayList<Object>(); driver.getResults(rows); rows.clear())
            for (var row : rows) say("row", row.toString());
        driver.close();
    }

    public static void main(String[] settings) throws Exception {
        System.setOut(System.err);
        HiveConf conf = new HiveConf(SessionState.class);
        for (String setting : settings) conf.set(setting.split("=", 2)[0], setting.split("=", 2)[1]);
        Class.forName("org.apache.hadoop.hive.ql.exec.FunctionRegistry");
        SessionState.start(conf).setIsSilent(true);
        var in = new BufferedReader(new InputStreamReader(System.in));
        for (String line; (line = in.readLine()) != null; ) {
            try {
                run(conf, new String(Base64.getDecoder().decode(line), StandardCharsets.UTF_8));
                say("done", "");
            } catch (Throwable error) {
                error.printStackTrace();
                say("error", error.toString());
            }
        }
        System.exit(0);
    }
}
