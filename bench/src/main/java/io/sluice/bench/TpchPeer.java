package io.sluice.bench;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.sluice.duckdb.Sql;
import java.math.BigDecimal;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import org.duckdb.DuckDBConnection;

/** DuckDB in this process, with its default settings, on the tables of a {@link TpchLake}. */
final class TpchPeer implements AutoCloseable {
    private final DuckDBConnection database;

    private TpchPeer(WorkFolder work, String kind) throws SQLException {
        database = Database.open();
        Database.execute(
                database,
                "SET GLOBAL temp_directory = "
                        + Sql.string(work.file("spill-" + kind).toString()));
        Database.execute(database, "SET GLOBAL parquet_metadata_cache = true");
        for (String table : TpchLake.tables()) {
            String files = Sql.string(work.lake().resolve(table) + "/*.parquet");
            Database.execute(database, "CREATE " + kind + " " + table + " AS FROM read_parquet(" + files + ")");
        }
    }

    static TpchPeer imported(WorkFolder work) throws SQLException {
        return new TpchPeer(work, "TABLE");
    }

    static TpchPeer onFiles(WorkFolder work) throws SQLException {
        return new TpchPeer(work, "VIEW");
    }

    /** In the shape of Sluice's answer. */
    JsonNode answer(String query) throws SQLException {
        ObjectNode answer = JsonNodeFactory.instance.objectNode();
        ArrayNode value = answer.putArray("value");
        try (Statement statement = database.createStatement();
                ResultSet rows = statement.executeQuery(query)) {
            ResultSetMetaData columns = rows.getMetaData();
            while (rows.next()) {
                ObjectNode row = value.addObject();
                for (int i = 1; i <= columns.getColumnCount(); i++) {
                    String name = columns.getColumnLabel(i);
                    switch (rows.getObject(i)) {
                        case null -> row.putNull(name);
                        case Number number -> row.put(name, new BigDecimal(number.toString()));
                        case Object other -> row.put(name, other.toString());
                    }
                }
            }
        }
        return answer;
    }

    @Override
    public void close() throws SQLException {
        database.close();
    }
}
