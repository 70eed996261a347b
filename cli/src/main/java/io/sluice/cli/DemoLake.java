package io.sluice.cli;

import io.sluice.duckdb.DuckDb;
import io.sluice.duckdb.Sql;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** A month of made-up taxi trips and their zones, the same on every run. */
final class DemoLake {
    /** Requests that show what the API does, by what they ask for. */
    static final List<Map.Entry<String, String>> EXAMPLES = List.of(
            Map.entry("The tables and their columns", "/catalog"),
            Map.entry("Filter on columns", "/api/trips?company=Comet&pickup_zone=7&$first=5"),
            Map.entry(
                    "Filter, sort and count",
                    "/api/trips?$filter=miles%20gt%2010&$orderby=tip%20desc&$select=trip_id,miles,tip&$count=true&$first=5"),
            Map.entry("Group", "/api/trips?$apply=groupby((company),aggregate(fare%20with%20sum%20as%20revenue))"),
            Map.entry("Look up by path", "/api/zones/borough/Queens"));

    /** Those that need {@link #writeConfiguration}. */
    static final List<Map.Entry<String, String>> CONFIGURED_EXAMPLES = List.of(
            Map.entry("Follow a relation", "/api/trips?$expand=pickup($select=borough,zone)&$first=5"),
            Map.entry(
                    "Filter through it", "/api/trips?$filter=pickup/borough%20eq%20%27Queens%27&$count=true&$first=5"),
            Map.entry("Read a view", "/api/zone_revenue?$orderby=revenue%20desc&$top=5"),
            Map.entry("Call a route", "/api/best-tips/Comet?zone=7&$first=5"),
            Map.entry("Get CSV", "/api/zone_revenue?borough=Queens&$format=csv"));

    private static final String CONFIGURATION = """
            lake: .
            tables:
              zones:
                key: [zone_id]
              trips:
                relations:
                  pickup: {to: zones, on: {pickup_zone: zone_id}, reverse: pickups}
            views:
              zone_revenue:
                sql: |
                  SELECT borough, zone, count(*) AS trips, sum(fare + tip) AS revenue
                  FROM trips JOIN zones ON pickup_zone = zone_id
                  GROUP BY ALL
                materialize: true
            routes:
              - path: /api/best-tips/{company}
                table: trips
                parameters:
                  zone: {column: pickup_zone, required: false}
                select: [trip_id, pickup_time, miles, tip]
                orderby: tip desc
            """;

    private static final String ZONES = """
            SELECT row_number() OVER (ORDER BY borough, zone)::INTEGER AS zone_id, borough, zone
            FROM (
                SELECT borough, unnest(zones) AS zone
                FROM (VALUES
                    ('Bronx', ['Fordham', 'Mott Haven', 'Riverdale']),
                    ('Brooklyn', ['Bushwick', 'Coney Island', 'Park Slope', 'Red Hook', 'Williamsburg']),
                    ('Manhattan', ['Chelsea', 'East Village', 'Harlem', 'Midtown', 'SoHo', 'Tribeca']),
                    ('Queens', ['Astoria', 'Flushing', 'JFK Airport', 'LaGuardia Airport']),
                    ('Staten Island', ['St. George', 'Tottenville'])) AS boroughs(borough, zones))
            ORDER BY zone_id""";

    private static final String TRIPS = """
            SELECT trip_id,
                ['Comet', 'Metro', 'Swift'][1 + (hash(trip_id || 'company') % 3)::INTEGER] AS company,
                TIMESTAMP '2024-01-01' + to_seconds(trip_id * 26) AS pickup_time,
                1 + (hash(trip_id || 'pickup') % 20)::INTEGER AS pickup_zone,
                1 + (hash(trip_id || 'dropoff') % 20)::INTEGER AS dropoff_zone,
                miles,
                (3 + miles * 2.8)::DECIMAL(8, 2) AS fare,
                (miles * (hash(trip_id || 'tip') % 80) / 100)::DECIMAL(8, 2) AS tip,
                hash(trip_id || 'shared') % 10 = 0 AS shared
            FROM (
                SELECT trip_id, round(0.3 - 3 * ln((1 + hash(trip_id) % 10000) / 10000), 2) AS miles
                FROM range(1, 100001) AS ids(trip_id))""";

    private DemoLake() {}

    static void write(DuckDb duckDb, Path lake) throws IOException {
        copy(duckDb, ZONES, lake.resolve("zones"));
        copy(duckDb, TRIPS, lake.resolve("trips"));
    }

    /** Gives the lake a relation, a view and a route, in a {@code sluice.yaml} inside it. */
    static Path writeConfiguration(Path lake) throws IOException {
        return Files.writeString(lake.resolve("sluice.yaml"), CONFIGURATION);
    }

    private static void copy(DuckDb duckDb, String select, Path table) throws IOException {
        Path file = Files.createDirectories(table).resolve("part-0.parquet");
        duckDb.execute("COPY (" + select + ") TO " + Sql.string(file.toString()) + " (FORMAT parquet)");
    }
}
