package io.sluice.server;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.sluice.engine.EngineChoice;
import io.sluice.model.ErrorCode;
import io.sluice.server.observe.LogSettings;
import io.sluice.storage.DiskCache;
import io.sluice.storage.remote.RemoteStore;
import io.sluice.storage.remote.TransientFailure;
import io.sluice.testkit.FolderContainer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the log and {@code Server-Timing} say of where a request's time went. */
class SlowRequestTest extends ObservedTestBase {
    private static final String ONE_FILE = "/api/t?$filter=id eq 3";

    @BeforeEach
    void takeEveryRequestForSlow() {
        logSettings = new LogSettings(false, Duration.ZERO);
    }

    @Test
    void aScanSaysWhatItReadAndSkipped() {
        Response rest = get(ONE_FILE).ok();
        Response sql = Wire.exchange(port(), Wire.post("/sql", "SELECT email FROM t WHERE id = 3"))
                .ok();

        assertThat(rest.header("Server-Timing").replaceAll("\\d+\\.\\d{3}", "T"))
                .isEqualTo("""
                duckdb;dur=T, check;dur=T, queue;dur=T, why;desc="engine_forced", files_scanned;desc="1", \
                files_skipped;desc="2", rows_scanned;desc="10", rows_skipped;desc="20\"""");
        for (Response response : List.of(rest, sql)) {
            JsonNode line = lineOf(response);
            JsonNode slow = line.get("slow");
            assertThat(slow.toString())
                    .contains("\"files_scanned\":1,\"files_skipped\":2,\"rows_scanned\":10,\"rows_skipped\":20");
            assertThat(Stream.of("sign_in_ms", "check_ms", "queue_ms", "engine_ms", "send_ms")
                            .mapToDouble(phase -> slow.get(phase).doubleValue())
                            .sum())
                    .isBetween(
                            line.get("duration_ms").doubleValue() - 0.01,
                            line.get("duration_ms").doubleValue());
        }
    }

    @Test
    void aRestrictedCallerIsToldOnlyTimes() {
        signInRestricted("partner");
        Response response = get(ONE_FILE).ok();
        assertThat(response.header("Server-Timing").replaceAll("\\d+\\.\\d{3}", "T"))
                .isEqualTo("duckdb;dur=T, check;dur=T, queue;dur=T");
        assertThat(lineOf(response).at("/slow/files_skipped").intValue()).isEqualTo(2);
    }

    @Test
    void theFirstRequestWaitsForTheIndexAndTheNextScansNothing() {
        choice = EngineChoice.INDEX;
        Response first = get(ONE_FILE).ok();
        Response next = get(ONE_FILE, "Cache-Control", "no-cache").ok();

        assertThat(lineOf(first).at("/slow/why").toString()).contains("not_built");
        assertThat(lineOf(first).at("/slow/build_ms").doubleValue()).isPositive();
        assertThat(lineOf(next).toString()).contains("\"engine\":\"index\"", "\"files_scanned\":0");
    }

    @Test
    void aRequestSaysThatAnIndexWasBeingBuiltBesideIt() throws InterruptedException {
        choice = EngineChoice.AUTOMATIC;
        warm = List.of("id");
        store.scans.shut();
        port();
        store.scans.awaitVisitor();
        Response beside = Wire.exchange(port(), Wire.post("/sql", "SELECT 1")).ok();
        assertThat(lineOf(beside).at("/slow/builds_pending").intValue()).isPositive();
    }

    @Test
    void anExpressionSaysWhyItIsNotIndexed() {
        choice = EngineChoice.AUTOMATIC;
        assertThat(lineOf(get("/api/t?$filter=id mod 7 eq 3").ok()).toString())
                .contains("\"engine\":\"duckdb\"", "\"why\":[\"not_repeated\"]");
    }

    @Test
    void aRequestThatRunsOutOfTimeShowsTheWaitThatItWasIn() {
        queryTime = Duration.ofMillis(100);
        port();
        store.listings.shut();
        JsonNode line = lineOf(get(ONE_FILE).assertError(ErrorCode.QUERY_TIMEOUT));
        assertThat(line.at("/slow/check_ms").doubleValue()).isGreaterThanOrEqualTo(100);
    }

    @Test
    void aRemoteScanSaysWhatItFetched(@TempDir Path downloads) {
        AtomicBoolean failed = new AtomicBoolean();
        FolderContainer container = new FolderContainer(lake).before(call -> {
            if (call.key().endsWith(".parquet") && !failed.getAndSet(true)) {
                throw new TransientFailure("busy", Duration.ZERO);
            }
        });
        try (DiskCache cache = DiskCache.open(downloads, 1 << 30)) {
            store = new GatedStore(new RemoteStore(container, "", cache));
            JsonNode slow = lineOf(get(ONE_FILE).ok()).get("slow");

            assertThat(slow.toString()).contains("\"remote_calls\":2,\"remote_retries\":1");
            assertThat(slow.get("remote_bytes").longValue())
                    .isPositive()
                    .isEqualTo(container.bytesRead(key -> key.endsWith(".parquet")));
            assertThat(slow.get("fetch_ms").doubleValue()).isPositive();
        }
    }
}
